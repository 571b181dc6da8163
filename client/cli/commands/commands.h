#pragma once

#include <vector>

#include "client/cli/framework/command.h"

namespace serin::cli {

// The whole command tree.
Command SerinCommand();

// The parts of the command tree, each defined beside the code that runs it.
std::vector<Command> DraftCommands();
std::vector<Command> ReleaseCommands();
std::vector<Command> HistoryCommands();
std::vector<Command> CrossTargetCommands();
std::vector<Command> LoginCommands();
Command AgentCommand();
Command RunCommand();
Command UpCommand();
Command ReplicaSecretsCommand();
Command ApplyCommand();
Command MigrateCommand();
Command GetCommand();
Command WatchCommand();
Command ClientsCommand();
Command BranchCommand();
Command RolloutCommand();
Command StartRolloutCommand();
Command StrategyCommand();
Command MetricsCommand();
Command PipelineCommand();
Command GateCommand();
Command EndpointCommand();
Command DeployCommand();
Command CanaryCommand();
Command WorkloadCommand();
Command KubeCommand();
Command ServiceCommand();
Command InstanceCommand();
Command NacosCommand();
Command AppCommand();
Command EnvironmentCommand();
Command ClusterCommand();
Command NamespaceCommand();
Command UserCommand();
Command GrantCommand();
Command TokenCommand();
Command KeyCommand();
Command GroupCommand();
Command RequestCommand();
Command FreezeCommand();
Command SchemaCommand();
Command SecretCommand();
Command AuditCommand();
Command WebhookCommand();
Command ReplicaCommand();
Command RestoreCommand();
Command PruneCommand();

}  // namespace serin::cli

#include "client/cli/commands/commands.h"

#include "client/cli/commands/operations/replica_secrets.h"

namespace serin::cli {

Command SerinCommand() {
  Command serin{
      .name = "serin",
      .summary = "Change running services safely: a few clients first, then everyone or back",
      .details =
          "A TARGET is APP/ENV[/CLUSTER[/NAMESPACE]][@BRANCH]. The cluster defaults to `default`\n"
          "and the namespace to `application`. Each command has its own --help.",
      .examples = {"serin app create shop", "serin set shop/dev timeout=30",
                   "serin publish shop/dev -m \"first release\"", "serin get shop/dev"},
      .parameters = {Flag("--version", "Print the version")}};
  for (const std::vector<Command>& commands : std::vector<std::vector<Command>>{
           {UpCommand(), ReplicaSecretsCommand()},
           DraftCommands(),
           ReleaseCommands(),
           HistoryCommands(),
           AcrossCommands(),
           {ApplyCommand(), MigrateCommand()},
           {GetCommand(), WatchCommand(), ClientsCommand(), BranchCommand()},
           {RolloutCommand(), PipelineCommand(), GateCommand(), EndpointCommand()},
           {DeployCommand(), CanaryCommand(), WorkloadCommand(), KubeCommand()},
           {RequestCommand(), FreezeCommand(), SchemaCommand(), SecretCommand()},
           {AuditCommand(), WebhookCommand()},
           {ReplicaCommand(), RestoreCommand(), PruneCommand()},
           {ServiceCommand(), InstanceCommand()},
           AgentCommands(),
           {AppCommand(), EnvironmentCommand(), ClusterCommand(), NamespaceCommand()},
           {UserCommand(), GroupCommand(), GrantCommand(), TokenCommand(), KeyCommand()},
           LoginCommands()}) {
    serin.subcommands.insert(serin.subcommands.end(), commands.begin(), commands.end());
  }
  return serin;
}

}  // namespace serin::cli

#include "client/cli/commands/commands.h"

namespace serin::cli {

Command SerinCommand() {
  Command serin{
      .name = "serin",
      .summary =
          "Change running services safely: try a change on a few clients, then promote or undo it",
      .details =
          "Edits go into a draft, which clients do not see until it is published as a release. A\n"
          "TARGET is APP/ENV[/CLUSTER[/NAMESPACE]][@BRANCH]. The cluster defaults to `default`\n"
          "and the namespace to `application`. Each command has its own --help.\n\n"
          "The exit status is 0 on success, 1 on failure, 2 for a wrong command line, and 3 for a\n"
          "change that waits for approval.",
      .examples = {"serin app create shop", "serin set shop/dev timeout=30",
                   "serin publish shop/dev -m \"first release\"", "serin get shop/dev"},
      .parameters = {Flag("--version", "Print the version")}};
  for (const std::vector<Command>& commands : std::vector<std::vector<Command>>{
           {UpCommand(), ReplicaSecretsCommand()},
           DraftCommands(),
           ReleaseCommands(),
           HistoryCommands(),
           CrossTargetCommands(),
           {ApplyCommand(), MigrateCommand()},
           {GetCommand(), WatchCommand(), ClientsCommand(), BranchCommand()},
           {RolloutCommand(), StrategyCommand(), PipelineCommand(), GateCommand(), MetricsCommand(),
            EndpointCommand()},
           {DeployCommand(), CanaryCommand(), WorkloadCommand(), KubeCommand()},
           {RequestCommand(), FreezeCommand(), SchemaCommand(), SecretCommand()},
           {AuditCommand(), WebhookCommand()},
           {ReplicaCommand(), RestoreCommand(), PruneCommand()},
           {ServiceCommand(), InstanceCommand(), NacosCommand()},
           {AgentCommand(), RunCommand()},
           {AppCommand(), EnvironmentCommand(), ClusterCommand(), NamespaceCommand()},
           {UserCommand(), GroupCommand(), GrantCommand(), TokenCommand(), KeyCommand()},
           LoginCommands()}) {
    serin.subcommands.insert(serin.subcommands.end(), commands.begin(), commands.end());
  }
  return serin;
}

}  // namespace serin::cli

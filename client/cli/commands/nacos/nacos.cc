#include "client/cli/commands/nacos/nacos.h"

#include "client/cli/commands/commands.h"

namespace serin::cli {

Command NacosCommand() {
  return {.name = "nacos",
          .summary = "Manage what Nacos's names mean, and the users that its clients sign in as",
          .examples = {"serin nacos binding list prod", "serin nacos user list prod"},
          .subcommands = {NacosBindingCommand(), NacosUserCommand()}};
}

}  // namespace serin::cli

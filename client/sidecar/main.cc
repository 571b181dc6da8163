// `serin agent` as a program of its own, without the other commands and their libraries.

#include "absl/strings/str_replace.h"

#include "client/cli/commands/commands.h"
#include "client/cli/framework/run.h"

int main(int argc, char** argv) {
  return serin::cli::Main(argc, argv, [] {
    serin::cli::Command agent = serin::cli::AgentCommand();
    agent.name = "serin-agent";
    for (std::string& example : agent.examples) {
      absl::StrReplaceAll({{"serin agent", agent.name}}, &example);
    }
    agent.parameters.push_back(serin::cli::Flag("--version", "Print the version"));
    return agent;
  });
}

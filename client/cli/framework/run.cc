#include "client/cli/framework/run.h"

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/framework/completion.h"
#include "client/cli/framework/help.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/framework/parser.h"
#include "client/cli/output/hints.h"
#include "client/cli/output/printable.h"

namespace serin::cli {
namespace {

constexpr int kExitUsage = 2;

int ExitStatus(const absl::Status& status) {
  if (status.ok()) return EXIT_SUCCESS;
  Output err(stderr);
  // Not Print: a failure to start a process can quote lines of its log.
  err.Write(PrintableText(absl::StrCat("error: ", status.message(), "\n")));
  if (const std::string hint = HintFor(status); !hint.empty()) {
    err.Print(absl::StrCat("hint: ", hint));
  }
  return EXIT_FAILURE;
}

int PrintAndExit(const std::string& text) {
  Output out(stdout);
  out.Write(text);
  return ExitStatus(out.Flush());
}

int Run(const Command& root, std::vector<std::string> words) {
  // What the scripts in deploy/completions call.
  if (!words.empty() && words.front() == "__complete") {
    std::string lines;
    for (const std::string& name : Completions(root, {words.begin() + 1, words.end()}))
      lines += name + "\n";
    return PrintAndExit(lines);
  }
  if (!words.empty() && words.front() == "help") words.front() = "--help";
  CommandLine line = ParseCommandLine(root, words);
  const Command& command = *line.command;
  if (line.wants_help) return PrintAndExit(HelpFor(command, line.path));
  // A pipeline's --version is not the program's.
  const bool has_own_version =
      &command != &root &&
      std::ranges::count(command.parameters, "--version", &Parameter::name) > 0;
  if (line.arguments.Has("--version") && !has_own_version)
    return PrintAndExit("serin " SERIN_VERSION "\n");
  if (!line.usage_error.ok()) {
    Output(stderr).Print({{absl::StrCat("error: ", line.usage_error.message())},
                          {absl::StrCat("usage: ", UsageOf(command, line.path))},
                          {absl::StrCat("hint: see `", line.path, " --help`")}});
    return kExitUsage;
  }
  if (!command.run) {
    Output(stderr).Write(HelpFor(command, line.path));
    return kExitUsage;
  }
  Invocation invocation(std::move(line.arguments));
  absl::Status status = command.run(invocation);
  status.Update(invocation.out().Flush());
  return status.ok() ? invocation.exit_status() : ExitStatus(status);
}

}  // namespace

int Main(int argc, char** argv, Command (*make_root)()) {
  try {
    return Run(make_root(), {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

}  // namespace serin::cli

#include "client/cli/framework/help.h"

#include <vector>

#include "absl/strings/str_cat.h"

#include "client/cli/output/table.h"

namespace serin::cli {
namespace {

std::string Spelling(const Parameter& parameter) {
  return absl::StrCat(parameter.name, parameter.placeholder.empty() ? "" : " ",
                      parameter.placeholder, parameter.repeated ? "..." : "");
}

std::vector<Row> ParameterRows(const std::vector<Parameter>& parameters, bool positional) {
  std::vector<Row> rows;
  for (const Parameter& parameter : parameters) {
    if (parameter.positional() != positional) continue;
    const std::string short_name = parameter.short_name.empty() ? "" : parameter.short_name + ", ";
    rows.push_back({short_name + Spelling(parameter), parameter.help});
  }
  return rows;
}

std::string HelpSection(absl::string_view title, const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::string section = absl::StrCat("\n", title, ":\n");
  for (const Line& line : Tabulate(rows)) absl::StrAppend(&section, "  ", line.text, "\n");
  return section;
}

}  // namespace

std::string UsageOf(const Command& command, const std::string& path) {
  std::string usage = command.run ? path : path + " COMMAND";
  for (const Parameter& parameter : command.parameters) {
    if (parameter.required) {
      absl::StrAppend(&usage, " ", Spelling(parameter));
    } else if (parameter.positional()) {
      absl::StrAppend(&usage, " [", Spelling(parameter), "]");
    }
  }
  return usage + " [OPTIONS]";
}

std::string HelpFor(const Command& command, const std::string& path) {
  std::vector<Row> subcommands;
  std::vector<Row> examples;
  examples.reserve(command.examples.size());
  for (const std::string& example : command.examples) examples.push_back({example});
  for (const Command& subcommand : command.subcommands) {
    subcommands.push_back({subcommand.name, subcommand.summary});
    if (command.examples.empty()) examples.push_back({subcommand.examples.front()});
  }
  return absl::StrCat(command.summary, ".\n\nUsage: ", UsageOf(command, path), "\n",
                      command.details.empty() ? "" : "\n" + command.details + "\n",
                      HelpSection("Commands", subcommands),
                      HelpSection("Arguments", ParameterRows(command.parameters, true)),
                      HelpSection("Options", ParameterRows(command.parameters, false)),
                      HelpSection("Global options", ParameterRows(GlobalParameters(), false)),
                      HelpSection("Examples", examples));
}

}  // namespace serin::cli

// The only file that includes CLI11, which is slow to compile.
#include "client/cli/framework/parser.h"

#include <algorithm>
#include <span>

#include "CLI/CLI.hpp"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "utf8.h"

#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

constexpr const char* kPositionals = "positionals";

template <typename... Parts>
absl::Status UsageError(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

std::vector<Parameter> ParametersOf(const Command& command) {
  std::vector<Parameter> all = command.parameters;
  all.insert(all.end(), GlobalParameters().begin(), GlobalParameters().end());
  return all;
}

void Declare(const Command& command, CLI::App& app) {
  app.set_help_flag();
  app.add_flag("-h,--help");
  app.allow_extras();
  app.require_subcommand(0, 1);
  for (const Parameter& parameter : ParametersOf(command)) {
    if (parameter.positional()) continue;
    std::string names = parameter.name;
    if (!parameter.short_name.empty()) absl::StrAppend(&names, ",", parameter.short_name);
    if (parameter.placeholder.empty()) {
      app.add_flag(names)->disable_flag_override();
    } else {
      app.add_option(names)->take_all();
    }
  }
  for (const Command& subcommand : command.subcommands) {
    Declare(subcommand, *app.add_subcommand(subcommand.name));
  }
  // CLI11 reads "[a,b]" as two values of an open-ended list, so this one has a length, which no
  // command line reaches.
  constexpr int kMostPositionals = 1 << 24;
  if (command.run) app.add_option(kPositionals)->expected(kMostPositionals)->take_all();
}

// CLI11 takes its words backwards, and would take the word after "--comment=" for its value.
std::vector<std::string> ForCli11(const std::vector<std::string>& words) {
  std::vector<std::string> prepared;
  bool options_ended = false;
  for (const std::string& word : words) {
    options_ended = options_ended || word == "--";
    if (!options_ended && absl::StartsWith(word, "--") && word.find('=') == word.size() - 1) {
      prepared.insert(prepared.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      prepared.push_back(word);
    }
  }
  std::ranges::reverse(prepared);
  return prepared;
}

absl::Status CheckValue(const Parameter& parameter, const std::string& value) {
  using Type = Parameter::Type;
  if (value.empty() && !parameter.positional() && !parameter.may_be_empty) {
    return UsageError(parameter.name, " is empty");
  }
  if (parameter.type == Type::kText && !utf8::is_valid(value.begin(), value.end())) {
    return UsageError(parameter.name, " is not valid UTF-8");
  }
  int number = 0;
  const bool is_integer = absl::SimpleAtoi(value, &number);
  if (parameter.type == Type::kInteger && !is_integer) {
    return UsageError(parameter.name, " takes a whole number, not ", Quote(value));
  }
  if (parameter.type == Type::kNumber && (!is_integer || number < 1)) {
    return UsageError(parameter.name, " takes a whole number from 1, not ", Quote(value));
  }
  return absl::OkStatus();
}

absl::Status CheckArguments(const Command& command, const Arguments& arguments) {
  for (const Parameter& parameter : ParametersOf(command)) {
    const std::vector<std::string>& values = arguments.All(parameter.name);
    if (values.empty() && parameter.required) return UsageError(parameter.name, " is missing");
    if (values.size() > 1 && !parameter.repeated && !parameter.placeholder.empty()) {
      return UsageError(parameter.name, " is given more than once");
    }
    for (const std::string& value : values) RETURN_IF_ERROR(CheckValue(parameter, value));
  }
  for (const auto& [one, other] : command.conflicts) {
    if (arguments.Has(one) && arguments.Has(other)) {
      return UsageError(one, " and ", other, " cannot be used together");
    }
  }
  return absl::OkStatus();
}

absl::Status AssignPositionals(const Command& command, std::span<const std::string> words,
                               Arguments& arguments) {
  for (const Parameter& parameter : command.parameters) {
    if (!parameter.positional()) continue;
    const auto taken = parameter.repeated || words.empty() ? words : words.first(1);
    arguments.values[parameter.name].assign(taken.begin(), taken.end());
    words = words.subspan(taken.size());
  }
  return words.empty() ? absl::OkStatus()
                       : UsageError("unexpected argument ", Quote(words.front()));
}

// Collects the options that were given at one level of the command's path.
void CollectOptions(const CLI::App& app, CommandLine& line) {
  line.wants_help = line.wants_help || app.count("--help") > 0;
  for (const Parameter& parameter : ParametersOf(*line.command)) {
    if (parameter.positional()) continue;
    const std::vector<std::string>& given = app.get_option(parameter.name)->results();
    std::vector<std::string>& values = line.arguments.values[parameter.name];
    values.insert(values.end(), given.begin(), given.end());
  }
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    // An option's value may be a secret.
    line.usage_error.Update(
        absl::StartsWith(word, "-")
            ? UsageError("unknown option ", Quote(word.substr(0, word.find('='))))
            : UsageError("unknown command ", Quote(word)));
  }
}

}  // namespace

CommandLine ParseCommandLine(const Command& root, const std::vector<std::string>& words) {
  CommandLine line{.command = &root, .path = root.name};
  CLI::App root_app;
  Declare(root, root_app);
  try {
    root_app.parse(ForCli11(words));
  } catch (const CLI::ParseError& error) {
    line.usage_error = UsageError(error.what());
  }

  const CLI::App* app = &root_app;
  CollectOptions(*app, line);
  while (!app->get_subcommands().empty()) {
    app = app->get_subcommands().front();
    line.command = &*std::ranges::find(line.command->subcommands, app->get_name(), &Command::name);
    absl::StrAppend(&line.path, " ", app->get_name());
    CollectOptions(*app, line);
  }
  if (line.command->run) {
    line.usage_error.Update(
        AssignPositionals(*line.command, app->get_option(kPositionals)->results(), line.arguments));
    line.usage_error.Update(CheckArguments(*line.command, line.arguments));
  }
  return line;
}

}  // namespace serin::cli

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"

// Commands are declared as data, which the parser and the help both read.
namespace serin::cli {

class Invocation;

// A positional argument, an option that takes a value, or a flag.
struct Parameter {
  enum class Type : uint8_t {
    kText,     // UTF-8.
    kPath,     // Any bytes.
    kNumber,   // A whole number from 1.
    kInteger,  // Any whole number.
  };

  bool positional() const { return name.front() != '-'; }

  // "TARGET" for a positional argument, "--etag" for an option or flag.
  std::string name;
  // What an option's value is called in the help. Empty for a flag.
  std::string placeholder;
  std::string help;
  // Such as "-m".
  std::string short_name;
  Type type = Type::kText;
  bool required = false;
  bool repeated = false;
  // Whether an option's value may be empty. For most, that is a script's unset variable, and going
  // on as if the option were absent would drop a guard such as --etag.
  bool may_be_empty = false;
};

Parameter Positional(std::string name, std::string help);
Parameter Option(std::string name, std::string placeholder, std::string help);
Parameter Flag(std::string name, std::string help);
// An option that takes free text, which may be empty.
Parameter TextOption(std::string name, std::string help);
// A file's or folder's name, which need not be UTF-8.
Parameter PathPositional(std::string name, std::string help);
Parameter PathOption(std::string name, std::string placeholder, std::string help);

Parameter Optional(Parameter parameter);
Parameter Required(Parameter parameter);
Parameter Repeated(Parameter parameter);
Parameter Typed(Parameter::Type type, Parameter parameter);
Parameter WithShortName(std::string short_name, Parameter parameter);

// --json, --portal, --token and --context, which every command takes.
const std::vector<Parameter>& GlobalParameters();

// A command, which has `run`, `subcommands` or both. Its help is also its section of
// docs/reference/cli.md, so run docs/reference/generate.sh after changing it.
struct Command {
  std::string name;
  std::string summary;
  // The help's description, already broken into lines.
  std::string details;
  std::vector<std::string> examples;
  std::vector<Parameter> parameters;
  // Pairs of options that cannot be given together.
  std::vector<std::pair<std::string, std::string>> conflicts;
  std::function<absl::Status(Invocation&)> run;
  std::vector<Command> subcommands;
};

// What was given for a command's parameters, by name. Asking for one that the command did not
// declare is a bug, and throws.
struct Arguments {
  bool Has(const std::string& name) const { return !All(name).empty(); }
  const std::vector<std::string>& All(const std::string& name) const { return values.at(name); }
  // Empty, or 0, if it was not given.
  std::string Text(const std::string& name) const { return Has(name) ? All(name).back() : ""; }
  int64_t Number(const std::string& name) const { return Has(name) ? std::stoll(Text(name)) : 0; }

  std::map<std::string, std::vector<std::string>> values;
};

}  // namespace serin::cli

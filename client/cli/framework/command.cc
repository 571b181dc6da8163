#include "client/cli/framework/command.h"

#include <utility>

namespace serin::cli {

Parameter Positional(std::string name, std::string help) {
  return {.name = std::move(name), .help = std::move(help), .required = true};
}

Parameter Option(std::string name, std::string placeholder, std::string help) {
  return {.name = std::move(name), .placeholder = std::move(placeholder), .help = std::move(help)};
}

Parameter Flag(std::string name, std::string help) {
  return {.name = std::move(name), .help = std::move(help)};
}

Parameter TextOption(std::string name, std::string help) {
  Parameter option = Option(std::move(name), "TEXT", std::move(help));
  option.may_be_empty = true;
  return option;
}

Parameter PathPositional(std::string name, std::string help) {
  return Typed(Parameter::Type::kPath, Positional(std::move(name), std::move(help)));
}

Parameter PathOption(std::string name, std::string placeholder, std::string help) {
  return Typed(Parameter::Type::kPath,
               Option(std::move(name), std::move(placeholder), std::move(help)));
}

Parameter Optional(Parameter parameter) {
  parameter.required = false;
  return parameter;
}

Parameter Required(Parameter parameter) {
  parameter.required = true;
  return parameter;
}

Parameter Repeated(Parameter parameter) {
  parameter.repeated = true;
  return parameter;
}

Parameter Typed(Parameter::Type type, Parameter parameter) {
  parameter.type = type;
  return parameter;
}

Parameter WithShortName(std::string short_name, Parameter parameter) {
  parameter.short_name = std::move(short_name);
  return parameter;
}

const std::vector<Parameter>& GlobalParameters() {
  static const auto* const kParameters = new std::vector<Parameter>{
      Flag("--json", "Print the result as JSON"),
      Option("--portal", "HOST:PORT",
             "The portal's gRPC address; grpcs://HOST:PORT for TLS (or SERIN_PORTAL)"),
      Option("--token", "TOKEN", "Your token (or SERIN_TOKEN, which `ps` does not show)"),
      Option("--context", "NAME", "A login saved by `serin login` (or SERIN_CONTEXT)"),
  };
  return *kParameters;
}

}  // namespace serin::cli

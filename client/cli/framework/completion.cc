#include "client/cli/framework/completion.h"

#include <algorithm>

namespace serin::cli {
namespace {

std::vector<Parameter> OptionsToComplete(const Command& command) {
  std::vector<Parameter> options = GlobalParameters();
  options.push_back(Flag("--help", ""));
  std::ranges::remove_copy_if(command.parameters, std::back_inserter(options),
                              &Parameter::positional);
  return options;
}

bool AwaitsValue(const Command& command, const std::string& word) {
  return word.starts_with('-') &&
         std::ranges::any_of(OptionsToComplete(command), [&word](const Parameter& option) {
           return !option.placeholder.empty() && (option.name == word || option.short_name == word);
         });
}

}  // namespace

std::vector<std::string> Completions(const Command& root, const std::vector<std::string>& words) {
  const Command* command = &root;
  bool is_value = false;
  for (size_t i = 0; i + 1 < words.size(); ++i) {
    const auto named = std::ranges::find(command->subcommands, words[i], &Command::name);
    if (!is_value && named != command->subcommands.end()) command = &*named;
    is_value = !is_value && AwaitsValue(*command, words[i]);
  }
  std::vector<std::string> names;
  if (is_value) return names;
  const std::string typed = words.empty() ? "" : words.back();
  if (typed.starts_with('-')) {
    for (const Parameter& option : OptionsToComplete(*command)) names.push_back(option.name);
  } else {
    for (const Command& subcommand : command->subcommands) names.push_back(subcommand.name);
  }
  std::erase_if(names, [&typed](const std::string& name) { return !name.starts_with(typed); });
  std::ranges::sort(names);
  return names;
}

}  // namespace serin::cli

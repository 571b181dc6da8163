#pragma once

#include <string>
#include <vector>

#include "client/cli/framework/command.h"

namespace serin::cli {

// The commands or options that the last of `words` could become. Those before it are what stands
// after the program's name.
std::vector<std::string> Completions(const Command& root, const std::vector<std::string>& words);

}  // namespace serin::cli

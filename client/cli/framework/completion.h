#pragma once

#include <string>
#include <vector>

#include "client/cli/framework/command.h"

namespace serin::cli {

// Shell completion: the commands or options that start with the last of `words`, which are the
// command line without the program's name.
std::vector<std::string> Completions(const Command& root, const std::vector<std::string>& words);

}  // namespace serin::cli

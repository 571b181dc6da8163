#pragma once

#include <string>
#include <vector>

#include "client/cli/framework/command.h"

namespace serin::cli {

// Runs the command that `words` name, prints any failure, and returns the exit status: 0, 1 if the
// command failed, or 2 if the command line is wrong.
int Run(const Command& root, std::vector<std::string> words);

// A program's `main`: runs the command that `make_root` returns, and reports any exception.
int Main(int argc, char** argv, Command (*make_root)());

}  // namespace serin::cli

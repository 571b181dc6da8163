#pragma once

#include "client/cli/framework/command.h"

namespace serin::cli {

// A program's `main`: runs the command that `make_root` returns, prints any failure or exception,
// and returns the exit status: 0, 1 if the command failed, or 2 if the command line is wrong.
int Main(int argc, char** argv, Command (*make_root)());

}  // namespace serin::cli

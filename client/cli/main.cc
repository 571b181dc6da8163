#include <cstdlib>
#include <exception>
#include <iostream>

#include "client/cli/commands/commands.h"
#include "client/cli/framework/run.h"

int main(int argc, char** argv) {
  try {
    return serin::cli::Run(serin::cli::SerinCommand(), {argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

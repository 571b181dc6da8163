#include "client/cli/commands/commands.h"
#include "client/cli/framework/run.h"

int main(int argc, char** argv) { return serin::cli::Main(argc, argv, serin::cli::SerinCommand); }

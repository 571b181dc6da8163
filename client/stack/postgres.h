#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/stack/data_directory.h"
#include "client/stack/port.h"
#include "client/stack/server.h"

namespace serin::stack {

// The directory of PostgreSQL's server programs, which Debian keeps off PATH. With `major_version`
// set, only that version will do.
absl::StatusOr<std::filesystem::path> FindPostgresPrograms(const std::string& major_version = "");

// Runs one of PostgreSQL's programs on the directory `data`, under an account that it accepts.
absl::StatusOr<ProcessSpec> PostgresCommand(const std::filesystem::path& data,
                                            std::vector<std::string> arguments);

// Whether the server with this id takes connections, which a standby's may be for reading only.
bool PostmasterIsReady(const std::filesystem::path& data, pid_t id);

// A private PostgreSQL with one database, reached only over loopback TCP and with a password.
struct Postgres {
  Server::Definition server;
  std::string owner_url;
};

// Creates the database in `directory` unless it is there, and says how to run it. Creation is all
// or nothing. Unless `durable`, it survives the death of a process but not of the machine.
absl::StatusOr<Postgres> PreparePostgres(const DataDirectory& directory, const Port& port,
                                         bool durable);

// Runs `script`, one statement a line, in the database of a server that is not running.
absl::Status RunWhileStopped(const DataDirectory& directory, const std::string& script,
                             bool durable);

}  // namespace serin::stack

#include "client/stack/postgres.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"

#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"

namespace serin::stack {
namespace {

// Newest first, in Debian's layout.
std::vector<std::filesystem::path> PackagedPostgresVersions() {
  std::vector<std::filesystem::path> versions;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored)) {
    versions.push_back(entry.path());
  }
  std::ranges::sort(versions, std::greater(), [](const std::filesystem::path& path) {
    int version = 0;
    return absl::SimpleAtoi(path.filename().native(), &version) ? version : 0;
  });
  return versions;
}

bool IsPostgresVersion(const std::filesystem::path& programs, const std::string& major_version) {
  // Such as "postgres (PostgreSQL) 15.4".
  const absl::StatusOr<std::string> banner =
      RunToEnd({.arguments = {programs / "postgres", "--version"}});
  return banner.ok() && absl::StrContains(*banner, absl::StrCat(") ", major_version));
}

// PostgreSQL refuses to run as root, so root hands it `data` and runs it as that one's owner.
absl::StatusOr<std::optional<UnixAccount>> AccountForDatabase(const std::filesystem::path& data) {
  if (geteuid() != 0) return std::nullopt;
  struct stat facts{};
  if (stat(data.c_str(), &facts) != 0) return files::FileError(errno, "open", data);
  if (facts.st_uid != 0) return UnixAccount{.user = facts.st_uid, .group = facts.st_gid};
  for (const char* name : {"postgres", "nobody"}) {
    const passwd* entry = getpwnam(name);
    if (entry == nullptr) continue;
    const UnixAccount account{.user = entry->pw_uid, .group = entry->pw_gid};
    if (chown(data.c_str(), account.user, account.group) != 0) {
      return files::FileError(errno, "change the owner of", data);
    }
    return account;
  }
  return absl::FailedPreconditionError(
      "PostgreSQL refuses to run as root, and there is no user postgres or nobody to run it as; "
      "run this as another user");
}

absl::Status CreateDatabase(const DataDirectory& directory, const std::string& password,
                            bool durable) {
  ASSIGN_OR_RETURN(const std::filesystem::path programs, FindPostgresPrograms());
  const std::filesystem::path data = directory.unfinished_database();
  std::error_code error;
  // What an interrupted start left may still be written to by its dying initdb.
  WaitUntil([&] { return std::filesystem::remove_all(data, error), !error; }, absl::Seconds(10));
  if (error) return files::FileError(error.value(), "remove", data);
  RETURN_IF_ERROR(files::MakePrivateDirectory(data));

  const auto run = [&](std::vector<std::string> arguments, absl::string_view input = "") {
    RETURN_IF_ERROR(CheckNotStopped());
    ASSIGN_OR_RETURN(const ProcessSpec command, PostgresCommand(data, std::move(arguments)));
    return RunToEnd(command, input).status();
  };
  RETURN_IF_ERROR(run({programs / "initdb", "--username=serin", "--encoding=UTF8", "--locale=C",
                       "--auth-local=reject", "--auth-host=scram-sha-256", "--no-sync"}));
  RETURN_IF_ERROR(run({programs / "postgres", "--single", "--exit_on_error=on", "--fsync=off",
                       "--log_min_error_statement=panic", "postgres"},
                      absl::Substitute("ALTER ROLE serin PASSWORD '$0'\n"
                                       "CREATE DATABASE serin\n",
                                       password)));
  if (durable) RETURN_IF_ERROR(run({programs / "initdb", "--sync-only"}));
  return files::RenameDurably(data, directory.database());
}

absl::StatusOr<std::filesystem::path> ProgramsThatMade(const std::filesystem::path& data) {
  ASSIGN_OR_RETURN(const std::string version, files::ReadFile(data / "PG_VERSION"));
  return FindPostgresPrograms(std::string(absl::StripAsciiWhitespace(version)));
}

absl::StatusOr<std::string> LoadOrCreatePassword(const DataDirectory& directory,
                                                 absl::string_view name) {
  ASSIGN_OR_RETURN(Secret password, directory.LoadOrCreateSecret(name));
  // It goes into SQL and URLs as it is.
  if (password.text.empty() || !std::ranges::all_of(password.text, absl::ascii_isalnum)) {
    return absl::FailedPreconditionError(
        absl::StrCat(files::QuotePath(password.file), " must hold only letters and digits"));
  }
  return std::move(password.text);
}

}  // namespace

// Lending `data` spares opening the directories above it, such as /root, to PostgreSQL's account.
// It also keeps a new server from starting while a killed one's backends are still writing.
absl::StatusOr<ProcessSpec> PostgresCommand(const std::filesystem::path& data,
                                            std::vector<std::string> arguments) {
  ASSIGN_OR_RETURN(const std::optional<UnixAccount> account, AccountForDatabase(data));
  return ProcessSpec{.arguments = std::move(arguments),
                     .environment = {{"PGDATA", kLentDirectory}, {"LC_ALL", "C"}},
                     .working_directory = "/",
                     .account = account,
                     .lent_directory = data,
                     // An immediate shutdown, which also ends its backends and frees shared memory.
                     .orphan_signal = SIGQUIT};
}

// As pg_ctl decides it: the first line of the file is the server's id, and the eighth its state.
bool PostmasterIsReady(const std::filesystem::path& data, pid_t id) {
  const std::vector<std::string> lines =
      absl::StrSplit(files::ReadFile(data / "postmaster.pid").value_or(""), '\n');
  return lines.size() >= 8 && lines[0] == absl::StrCat(id) && absl::StartsWith(lines[7], "ready");
}

absl::StatusOr<std::filesystem::path> FindPostgresPrograms(const std::string& major_version) {
  std::vector<std::filesystem::path> candidates;
  if (const absl::StatusOr<std::string> reported =
          RunToEnd({.arguments = {"pg_config", "--bindir"}, .environment = {{"LC_ALL", "C"}}});
      reported.ok()) {
    candidates.emplace_back(std::string(absl::StripAsciiWhitespace(*reported)));
  }
  for (const std::filesystem::path& version : PackagedPostgresVersions()) {
    candidates.push_back(version / "bin");
  }
  for (const std::filesystem::path& programs : candidates) {
    if (files::Exists(programs / "initdb") && IsPostgresVersion(programs, major_version))
      return programs;
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "cannot find the server programs of PostgreSQL",
      major_version.empty() ? "" : absl::StrCat(" ", major_version, ", which made this database"),
      "; install them (on Debian, the package postgresql), or put their pg_config on PATH"));
}

absl::StatusOr<Postgres> PreparePostgres(const DataDirectory& directory, const Port& port,
                                         bool durable) {
  ASSIGN_OR_RETURN(const std::string password, LoadOrCreatePassword(directory, "database-owner"));
  const std::filesystem::path data = directory.database();
  if (!files::Exists(data)) RETURN_IF_ERROR(CreateDatabase(directory, password, durable));

  ASSIGN_OR_RETURN(const std::filesystem::path programs, ProgramsThatMade(data));
  ASSIGN_OR_RETURN(
      ProcessSpec command,
      PostgresCommand(data, {programs / "postgres", absl::StrCat("--listen_addresses=", kLoopback),
                             absl::StrCat("--port=", port.number()), "--unix_socket_directories=",
                             durable ? "--fsync=on" : "--fsync=off"}));
  return Postgres{
      .server = {.name = "postgres",
                 .command = std::move(command),
                 .log = directory.logs() / "postgres.log",
                 // A fast shutdown: SIGTERM would wait for every client to leave.
                 .stop_signal = SIGINT,
                 .is_ready = [data](pid_t id) { return PostmasterIsReady(data, id); },
                 .address = port.address()},
      .owner_url = absl::StrCat("postgresql://serin:", password, "@", port.address(), "/serin")};
}

absl::Status RunWhileStopped(const DataDirectory& directory, const std::string& script,
                             bool durable) {
  ASSIGN_OR_RETURN(const std::filesystem::path programs, ProgramsThatMade(directory.database()));
  ASSIGN_OR_RETURN(const ProcessSpec command,
                   PostgresCommand(directory.database(),
                                   {programs / "postgres", "--single", "--exit_on_error=on",
                                    durable ? "--fsync=on" : "--fsync=off",
                                    "--log_min_error_statement=panic", "serin"}));
  return RunToEnd(command, script).status();
}

}  // namespace serin::stack

#include "client/stack/data_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::stack {
namespace {

// Also marks the directory as a stack's.
constexpr const char* kLockName = "serin.lock";
constexpr const char* kEnvName = "env";
constexpr const char* kLogsName = "logs";
constexpr const char* kSecretsName = "secrets";
constexpr const char* kDatabaseName = "postgres";
constexpr const char* kUnfinishedDatabaseName = "postgres.new";

absl::Status Unusable(const std::filesystem::path& directory, absl::string_view why) {
  return absl::FailedPreconditionError(absl::StrCat(files::QuotePath(directory), " ", why,
                                                    "; choose another directory with --data"));
}

// An empty directory is made private. One that also holds the user's files keeps its mode, which
// is safe because everything that a stack puts there is private by itself.
absl::Status ClaimDirectory(const std::filesystem::path& directory) {
  struct stat facts{};
  if (stat(directory.c_str(), &facts) != 0) return files::FileError(errno, "open", directory);
  if (!S_ISDIR(facts.st_mode)) return Unusable(directory, "is not a directory");
  if (facts.st_uid != geteuid()) return Unusable(directory, "belongs to another user");
  if (std::error_code ignored; std::filesystem::is_empty(directory, ignored)) {
    if (chmod(directory.c_str(), S_IRWXU) != 0)
      return files::FileError(errno, "protect", directory);
    return absl::OkStatus();
  }
  if ((facts.st_mode & S_IWOTH) != 0) return Unusable(directory, "can be written by every user");
  if (files::Exists(directory / kLockName)) return absl::OkStatus();
  for (const char* name :
       {kEnvName, kLogsName, kSecretsName, kDatabaseName, kUnfinishedDatabaseName}) {
    if (files::Exists(directory / name)) {
      return Unusable(directory,
                      absl::StrCat("holds ", files::QuotePath(name), ", which is not Serin's"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::filesystem::path> DefaultDataDirectory() {
  // The XDG specification says to ignore a relative path.
  if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && *data == '/') {
    return std::filesystem::path(data) / "serin";
  }
  if (const char* home = std::getenv("HOME"); home != nullptr && *home != '\0') {
    return std::filesystem::path(home) / ".local/share/serin";
  }
  return absl::FailedPreconditionError("HOME is not set; name a directory with --data");
}

std::filesystem::path EnvFileIn(const std::filesystem::path& directory) {
  return directory / kEnvName;
}

absl::StatusOr<DataDirectory> DataDirectory::Open(const std::filesystem::path& path) {
  std::error_code error;
  if (!files::Exists(path)) std::filesystem::create_directories(path, error);
  if (error) return files::FileError(error.value(), "create", path);
  const std::filesystem::path directory = std::filesystem::canonical(path, error);
  if (error) return files::FileError(error.value(), "open", path);
  RETURN_IF_ERROR(ClaimDirectory(directory));

  ASSIGN_OR_RETURN(files::Descriptor lock,
                   files::OpenFile(directory / kLockName, O_RDWR | O_CREAT));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return files::FileError(errno, "lock", directory);
    return absl::FailedPreconditionError(
        absl::StrCat("another `serin up` is running in ", files::QuotePath(directory),
                     "; stop it, or start a second stack with --data and --port-offset"));
  }
  std::filesystem::remove(EnvFileIn(directory), error);
  if (error) return files::FileError(error.value(), "remove", EnvFileIn(directory));
  RETURN_IF_ERROR(files::MakePrivateDirectory(directory / kLogsName));
  RETURN_IF_ERROR(files::MakePrivateDirectory(directory / kSecretsName));
  return DataDirectory(directory, std::move(lock));
}

DataDirectory::~DataDirectory() {
  std::error_code ignored;
  if (lock_.valid()) std::filesystem::remove(EnvFileIn(path_), ignored);
}

std::filesystem::path DataDirectory::logs() const { return path_ / kLogsName; }

std::filesystem::path DataDirectory::database() const { return path_ / kDatabaseName; }

std::filesystem::path DataDirectory::unfinished_database() const {
  return path_ / kUnfinishedDatabaseName;
}

absl::StatusOr<Secret> DataDirectory::LoadOrCreateSecret(absl::string_view name,
                                                         absl::string_view prefix) const {
  const std::filesystem::path file = path_ / kSecretsName / std::string(name);
  const bool is_new = !files::Exists(file);
  if (is_new) {
    RETURN_IF_ERROR(
        files::WritePrivateFile(file, absl::StrCat(prefix, crypto::RandomHex(32), "\n")));
  }
  ASSIGN_OR_RETURN(const std::string content, files::ReadFile(file));
  return Secret{
      .file = file, .text = std::string(absl::StripAsciiWhitespace(content)), .is_new = is_new};
}

}  // namespace serin::stack

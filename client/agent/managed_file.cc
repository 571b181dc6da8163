#include "client/agent/managed_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "client/cpp/cache_file.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::agent {

absl::StatusOr<ManagedFile> ManagedFile::Open(const std::filesystem::path& path, Hook check,
                                              Hook reload) {
  ManagedFile file;
  std::error_code error;
  file.path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  if (error) return files::FileError(error.value(), "use", path);
  if (!file.path_.has_filename() ||
      (files::Exists(file.path_) && !std::filesystem::is_regular_file(file.path_, error))) {
    return absl::InvalidArgumentError(files::QuotePath(path) + " is not a regular file");
  }
  if (access(file.path_.parent_path().c_str(), W_OK) != 0) {
    return files::FileError(errno, "write in", file.path_.parent_path());
  }
  file.check_ = std::move(check);
  file.reload_ = std::move(reload);
  const mode_t mask = umask(S_IRWXG | S_IRWXO);
  umask(mask);
  file.new_mode_ = DEFFILEMODE & ~mask;

  ASSIGN_OR_RETURN(file.lock_, files::OpenFile(file.Beside("lock"), O_RDWR | O_CREAT | O_NOFOLLOW));
  if (flock(file.lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return files::FileError(errno, "lock", path);
    return absl::FailedPreconditionError("another agent is keeping " + files::QuotePath(path));
  }
  // What a crash left of a release that was never put in place.
  unlink(file.Beside("new").c_str());
  unlink((file.Beside("new").native() + ".serin-new").c_str());
  // No link can cross a mount, whatever the kernel's age and even within one file system.
  file.is_mount_point_ =
      link(file.path_.c_str(), file.Beside("new").c_str()) != 0 && errno == EXDEV;
  unlink(file.Beside("new").c_str());
  if (file.is_mount_point_ && access(file.path_.c_str(), W_OK) != 0) {
    return files::FileError(errno, "write to the mount point", path);
  }
  if (files::Exists(file.Beside("old"))) RETURN_IF_ERROR(file.PutInPlace(file.Beside("old")));
  return file;
}

bool ManagedFile::Holds(const std::string& content) const {
  const absl::StatusOr<std::string> held = files::ReadFile(path_);
  return held.ok() && *held == content && !files::Exists(Beside("unloaded"));
}

bool ManagedFile::IsWorldReadable() const {
  struct stat about{};
  return stat(path_.c_str(), &about) == 0 && (about.st_mode & S_IROTH) != 0;
}

void ManagedFile::Remember(const std::string& origin, const Applied& applied) const {
  const std::string mark =
      absl::StrCat(sdk::Fingerprint(origin + applied.content), " ", applied.revision);
  if (files::ReadFile(Beside("applied")).value_or("") == mark) return;
  // Without it, a later run only trusts its cache.
  files::WritePrivateFile(Beside("applied"), mark).IgnoreError();
}

std::optional<ManagedFile::Applied> ManagedFile::Recall(const std::string& origin) const {
  absl::StatusOr<std::string> held = files::ReadFile(path_);
  const std::string mark = files::ReadFile(Beside("applied")).value_or("");
  absl::string_view rest = mark;
  int64_t revision = 0;
  const bool is_ours = held.ok() && absl::ConsumePrefix(&rest, sdk::Fingerprint(origin + *held)) &&
                       absl::SimpleAtoi(rest, &revision);
  return is_ours ? std::optional(Applied{*std::move(held), revision}) : std::nullopt;
}

absl::Status ManagedFile::Replace(const std::string& content, bool has_secrets,
                                  const std::function<bool()>& is_superseded) const {
  const std::filesystem::path fresh = Beside("new");
  absl::Status status = Prepare(fresh, content, has_secrets ? new_mode_ & S_IRWXU : new_mode_);
  if (status.ok()) status = check_.Run(fresh);
  if (status.ok() && is_superseded && is_superseded())
    status = absl::AbortedError("a later release has arrived");
  if (status.ok()) status = Swap(fresh);
  unlink(fresh.c_str());
  return status;
}

// The name keeps its ending, which some checkers go by.
std::filesystem::path ManagedFile::Beside(const char* role) const {
  return path_.parent_path() / absl::StrCat(".serin-", role, ".", path_.filename().native());
}

absl::Status ManagedFile::Prepare(const std::filesystem::path& fresh, const std::string& content,
                                  mode_t new_mode) const {
  RETURN_IF_ERROR(files::WritePrivateFile(fresh, content));
  if (is_mount_point_) return absl::OkStatus();
  ASSIGN_OR_RETURN(const files::Descriptor file, files::OpenFile(fresh, O_RDONLY | O_NOFOLLOW));
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (exists && fchown(file.get(), old.st_uid, old.st_gid) != 0) {
    return files::FileError(errno, "keep the owner of", path_);
  }
  if (fchmod(file.get(), exists ? old.st_mode & ALLPERMS : new_mode) != 0 ||
      fsync(file.get()) != 0) {
    return files::FileError(errno, "keep the mode of", path_);
  }
  return absl::OkStatus();
}

absl::Status ManagedFile::Swap(const std::filesystem::path& fresh) const {
  const std::filesystem::path old = Beside("old");
  const bool existed = files::Exists(path_);
  unlink(old.c_str());
  if (existed) RETURN_IF_ERROR(KeepOld());
  // With no old file to go back to, a first one stays, since the program may need it to start.
  const std::filesystem::path unloaded = Beside("unloaded");
  if (!existed) RETURN_IF_ERROR(files::WritePrivateFile(unloaded, ""));
  absl::Status status = PutInPlace(fresh);
  const bool was_placed = status.ok();
  if (was_placed) status = reload_.Run(path_);
  if (status.ok()) {
    unlink(old.c_str());
    unlink(unloaded.c_str());
  }
  if (status.ok() || !existed) return status;
  absl::Status restored = PutInPlace(old);
  // The failed reload may have left the program stopped, or half on the new file.
  const bool reloads = restored.ok() && was_placed && !files::Exists(unloaded);
  if (reloads) restored = reload_.Run(path_);
  if (restored.ok()) return reloads ? CannotRunAsRejection(status) : status;
  return WithReason(
      {status.code(),
       absl::StrCat(status.message(), "\nand with the last good file: ", restored.message())},
      ReasonOf(status));
}

absl::Status ManagedFile::KeepOld() const {
  if (is_mount_point_) {
    ASSIGN_OR_RETURN(const std::string content, files::ReadFile(path_));
    return files::WritePrivateFile(Beside("old"), content);
  }
  // A second name for the old file, so that going back needs no room on the disk.
  if (link(path_.c_str(), Beside("old").c_str()) == 0) return absl::OkStatus();
  return files::FileError(errno, "keep a copy of", path_);
}

absl::Status ManagedFile::PutInPlace(const std::filesystem::path& source) const {
  if (is_mount_point_) {
    ASSIGN_OR_RETURN(const std::string content, files::ReadFile(source));
    RETURN_IF_ERROR(files::OverwriteFile(path_, content));
  } else {
    RETURN_IF_ERROR(files::RenameDurably(source, path_));
  }
  // A rename does nothing if both names are of one file.
  unlink(source.c_str());
  return absl::OkStatus();
}

}  // namespace serin::agent

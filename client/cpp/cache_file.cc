#include "client/cpp/cache_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "client/cpp/cache_cipher.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/model/id.h"

namespace serin::sdk {
namespace {

constexpr absl::string_view kCacheMagic = "serin-cache ";
constexpr absl::string_view kPlainVersion = "serin-cache 1 ";
constexpr absl::string_view kEncryptedVersion = "serin-cache 2 ";

// The checksum is of the stored bytes, so it says nothing of an encrypted file's text.
absl::StatusOr<CacheFolder::Contents> CheckedContents(absl::string_view file) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(file, absl::MaxSplits('\n', 1));
  const auto& [heading, body] = parts;
  const bool encrypted = absl::StartsWith(heading, kEncryptedVersion);
  const absl::string_view version = encrypted ? kEncryptedVersion : kPlainVersion;
  if (absl::StartsWith(heading, kCacheMagic) && !absl::StartsWith(heading, version)) {
    return absl::DataLossError("it is of a version that this library does not know");
  }
  if (heading != absl::StrCat(version, Fingerprint(body))) return CacheFolder::Damaged();
  return CacheFolder::Contents{.body = std::string(body), .encrypted = encrypted};
}

// A crash can leave a temporary copy of `file`, in plain text. A recent one may still be in use.
void RemoveAbandonedCopies(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code error;
  for (fs::directory_iterator entry(file.parent_path(), error), end; !error && entry != end;
       entry.increment(error)) {
    absl::string_view thread = absl::StripSuffix(entry->path().native(), ".serin-new");
    std::error_code ignored;
    if (absl::ConsumePrefix(&thread, file.native() + ".") &&
        std::ranges::all_of(thread, absl::ascii_isdigit) &&
        entry->last_write_time(ignored) < long_ago) {
      unlink(entry->path().c_str());
    }
  }
}

}  // namespace

std::string Fingerprint(absl::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return absl::StrCat(absl::Hex(hash, absl::kZeroPad16));
}

std::string SortedLines(const std::vector<std::string>& texts) {
  return absl::StrJoin(std::set(texts.begin(), texts.end()), "\n");
}

std::string EnvironmentIdentity(const Options& options) {
  return options.environment.empty() ? SortedLines(options.addresses)
                                     : Id(options.environment).key();
}

CacheFolder::CacheFolder(const Options& options, const std::string& name)
    : enabled_(*options.cache),
      access_key_(options.access_key),
      previous_access_key_(options.previous_access_key) {
  if (options.cache_directory.empty()) return;
  // Absolute, since the application may change its working directory later.
  std::error_code ignored;
  directory_ = std::filesystem::absolute(options.cache_directory, ignored) / name;
}

std::filesystem::path CacheFolder::PathOf(const std::string& name) const {
  return directory_ / (name + ".cache");
}

absl::StatusOr<std::optional<CacheFolder::Contents>> CacheFolder::Read(
    const std::string& name) const {
  if (!enabled_ || directory_.empty() || !files::Exists(PathOf(name))) return std::nullopt;
  ASSIGN_OR_RETURN(const files::Descriptor file,
                   files::OpenFile(PathOf(name), O_RDONLY | O_NONBLOCK));
  struct stat about{};
  if (fstat(file.get(), &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid() ||
      (about.st_mode & S_IWOTH) != 0) {
    return absl::PermissionDeniedError("it is not a file that only this user can change");
  }
  // Earlier runs could then neither update nor remove it.
  if (faccessat(AT_FDCWD, directory_.c_str(), W_OK, AT_EACCESS) != 0) {
    return absl::FailedPreconditionError(
        "its directory is read-only, so it may have missed a rollback");
  }
  ASSIGN_OR_RETURN(const std::string bytes, files::ReadFile(file));
  ASSIGN_OR_RETURN(Contents contents, CheckedContents(bytes));
  if (contents.encrypted) {
    ASSIGN_OR_RETURN(contents, Decrypt(name, contents.body));
  }
  return contents;
}

absl::StatusOr<CacheFolder::Contents> CacheFolder::Decrypt(const std::string& name,
                                                           absl::string_view sealed) const {
  for (const bool previous : {false, true}) {
    const std::string& key = previous ? previous_access_key_ : access_key_;
    if (key.empty()) continue;
    if (std::optional<std::string> body = DecryptCache(key, name, sealed)) {
      return Contents{.body = *std::move(body), .encrypted = true, .under_previous_key = previous};
    }
  }
  if (access_key_.empty() && previous_access_key_.empty()) {
    return absl::PermissionDeniedError(
        "it is encrypted under an access key, and this client has none; set SERIN_ACCESS_KEY");
  }
  return absl::PermissionDeniedError(
      "it is encrypted under another access key; to start from it after a rotation, set "
      "SERIN_PREVIOUS_ACCESS_KEY to the key that this client last ran with");
}

absl::Status CacheFolder::Write(const std::string& name, absl::string_view body) const {
  return enabled_ ? Replace(name, kPlainVersion, body) : absl::OkStatus();
}

absl::Status CacheFolder::WriteEncrypted(const std::string& name, absl::string_view body) const {
  if (!enabled_) return absl::OkStatus();
  if (access_key_.empty()) {
    return absl::FailedPreconditionError("it has secrets, and no access key to encrypt them under");
  }
  ASSIGN_OR_RETURN(const std::string sealed, EncryptCache(access_key_, name, body));
  RETURN_IF_ERROR(Replace(name, kEncryptedVersion, sealed));
  RemoveAbandonedCopies(PathOf(name));
  return absl::OkStatus();
}

bool CacheFolder::Remove(const std::string& name) const {
  return !directory_.empty() && unlink(PathOf(name).c_str()) == 0;
}

absl::Status CacheFolder::Replace(const std::string& name, absl::string_view version,
                                  absl::string_view stored) const {
  if (directory_.empty()) {
    return absl::FailedPreconditionError("there is no home directory; set SERIN_CACHE_DIR");
  }
  RETURN_IF_ERROR(files::MakePrivateDirectories(directory_));
  // A name of this thread's own, since another process may be saving the same file.
  const std::filesystem::path own = absl::StrCat(PathOf(name).native(), ".", gettid());
  RETURN_IF_ERROR(
      files::WritePrivateFile(own, absl::StrCat(version, Fingerprint(stored), "\n", stored)));
  absl::Status renamed = files::RenameDurably(own, PathOf(name));
  if (!renamed.ok()) unlink(own.c_str());
  return renamed;
}

}  // namespace serin::sdk

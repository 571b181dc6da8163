#include "client/sdk/cache_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "common/files/files.h"
#include "common/model/id.h"
#include "common/status/macros.h"

namespace serin::sdk {
namespace {

constexpr absl::string_view kCacheMagic = "serin-cache ";
constexpr absl::string_view kCacheVersion = "serin-cache 1 ";

absl::StatusOr<std::string> CheckedBody(absl::string_view file) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(file, absl::MaxSplits('\n', 1));
  const auto& [heading, body] = parts;
  if (absl::StartsWith(heading, kCacheMagic) && !absl::StartsWith(heading, kCacheVersion)) {
    return absl::DataLossError("it is of a version that this library does not know");
  }
  if (heading != absl::StrCat(kCacheVersion, Fingerprint(body))) return CacheFolder::Damaged();
  return std::string(body);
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
    : enabled_(*options.cache) {
  if (options.cache_directory.empty()) return;
  // Absolute, since the application may change its working directory later.
  std::error_code ignored;
  directory_ = std::filesystem::absolute(options.cache_directory, ignored) / name;
}

std::filesystem::path CacheFolder::PathOf(const std::string& name) const {
  return directory_ / (name + ".cache");
}

absl::StatusOr<std::optional<std::string>> CacheFolder::Read(const std::string& name) const {
  if (!enabled_ || directory_.empty() || !files::Exists(PathOf(name))) return std::nullopt;
  ASSIGN_OR_RETURN(const files::Descriptor file,
                   files::OpenFile(PathOf(name), O_RDONLY | O_NONBLOCK));
  struct stat about{};
  if (fstat(file.get(), &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid() ||
      (about.st_mode & S_IWOTH) != 0) {
    return absl::PermissionDeniedError("it is not a file that only this user can change");
  }
  ASSIGN_OR_RETURN(const std::string bytes, files::ReadFile(file));
  ASSIGN_OR_RETURN(std::string body, CheckedBody(bytes));
  return body;
}

absl::Status CacheFolder::Write(const std::string& name, absl::string_view body) const {
  if (!enabled_) return absl::OkStatus();
  if (directory_.empty()) {
    return absl::FailedPreconditionError("there is no home directory; set SERIN_CACHE_DIR");
  }
  RETURN_IF_ERROR(files::MakePrivateDirectories(directory_));
  // A name of this thread's own, since another process may be saving the same file.
  const std::filesystem::path own = absl::StrCat(PathOf(name).native(), ".", gettid());
  RETURN_IF_ERROR(
      files::WritePrivateFile(own, absl::StrCat(kCacheVersion, Fingerprint(body), "\n", body)));
  absl::Status renamed = files::RenameDurably(own, PathOf(name));
  if (!renamed.ok()) unlink(own.c_str());
  return renamed;
}

}  // namespace serin::sdk

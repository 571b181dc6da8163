#include "client/sdk/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "common/files/files.h"
#include "common/model/id.h"
#include "common/status/macros.h"

namespace serin::sdk {
namespace {

constexpr absl::string_view kCacheMagic = "serin-cache ";
constexpr absl::string_view kCacheVersion = "serin-cache 1 ";

// 64-bit FNV-1a. Unlike the libraries' hashes, it is the same in every build.
std::string Fingerprint(absl::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return absl::StrCat(absl::Hex(hash, absl::kZeroPad16));
}

std::string SortedLines(const std::vector<std::string>& texts) {
  return absl::StrJoin(std::set(texts.begin(), texts.end()), "\n");
}

// "Last good" is a validator's opinion, and it judges all of a program's namespaces together.
std::string JudgeOf(const Options& options) {
  if (!options.cache_name.empty()) return options.cache_name;
  return absl::StrCat(program_invocation_short_name, "\n", options.flatten, "\n",
                      absl::AsciiStrToLower(absl::StrJoin(options.namespaces, ",")));
}

// A client id that is only the host name is left out: a container gets a new one at each start.
std::string IdentityOf(const Options& options) {
  const std::vector<std::string> parts = {
      options.environment.empty() ? SortedLines(options.addresses) : Id(options.environment).key(),
      Id(options.cluster).key(),
      Id(options.data_center).key(),
      options.client_id,
      options.ip,
      SortedLines(options.labels),
      JudgeOf(options)};
  return absl::StrJoin(parts, absl::string_view("\0", 1));
}

absl::StatusOr<CachedView> DecodeCache(absl::string_view file) {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(file, absl::MaxSplits('\n', 1));
  const auto& [heading, body] = parts;
  if (absl::StartsWith(heading, kCacheMagic) && !absl::StartsWith(heading, kCacheVersion)) {
    return absl::DataLossError("it is of a version that this library does not know");
  }
  if (heading != absl::StrCat(kCacheVersion, Fingerprint(body))) {
    return absl::DataLossError("it is damaged");
  }
  try {
    const nlohmann::json json = nlohmann::json::parse(body.begin(), body.end());
    const auto view = std::make_shared<View>();
    json.at("viewId").get_to(view->id);
    json.at("releases").get_to(view->releases);
    json.at("values").get_to(view->values);
    return CachedView{view, json.at("revision").get<int64_t>()};
  } catch (const nlohmann::json::exception&) {
    return absl::DataLossError("it is damaged");
  }
}

// Protobuf has checked that the view's text is UTF-8.
std::string EncodeCache(const View& view, int64_t revision) {
  const nlohmann::json json = {{"viewId", view.id},
                               {"revision", revision},
                               {"releases", view.releases},
                               {"values", view.values}};
  const std::string body = json.dump(1) + "\n";
  return absl::StrCat(kCacheVersion, Fingerprint(body), "\n", body);
}

}  // namespace

Cache::Cache(const Options& options) : enabled_(*options.cache) {
  if (options.cache_directory.empty()) return;
  // Absolute, since the application may change its working directory later.
  std::error_code ignored;
  directory_ = std::filesystem::absolute(options.cache_directory, ignored) /
               absl::StrCat(Id(options.app).key(), "+", Fingerprint(IdentityOf(options)));
}

std::filesystem::path Cache::PathOf(const std::string& name) const {
  return directory_ / (Id(name).key() + ".cache");
}

absl::StatusOr<CachedView> Cache::Load(const std::string& name) const {
  if (!enabled_ || directory_.empty() || !files::Exists(PathOf(name))) return CachedView();
  ASSIGN_OR_RETURN(const files::Descriptor file,
                   files::OpenFile(PathOf(name), O_RDONLY | O_NONBLOCK));
  struct stat about{};
  if (fstat(file.get(), &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid() ||
      (about.st_mode & S_IWOTH) != 0) {
    return absl::PermissionDeniedError("it is not a file that only this user can change");
  }
  ASSIGN_OR_RETURN(const std::string bytes, files::ReadFile(file));
  return DecodeCache(bytes);
}

absl::Status Cache::Save(const std::string& name, const View& view, int64_t revision) const {
  if (!enabled_) return absl::OkStatus();
  if (directory_.empty()) {
    return absl::FailedPreconditionError("there is no home directory; set SERIN_CACHE_DIR");
  }
  RETURN_IF_ERROR(files::MakePrivateDirectories(directory_));
  // A name of this thread's own, since another process may be saving the same namespace.
  const std::filesystem::path own = absl::StrCat(PathOf(name).native(), ".", gettid());
  RETURN_IF_ERROR(files::WritePrivateFile(own, EncodeCache(view, revision)));
  absl::Status renamed = files::RenameDurably(own, PathOf(name));
  if (!renamed.ok()) unlink(own.c_str());
  return renamed;
}

}  // namespace serin::sdk

#include "client/cpp/settings.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "client/cpp/conversions.h"
#include "client/cpp/local_files.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/address.h"
#include "common/model/id.h"
#include "common/model/limits.h"
#include "common/net/client/dial.h"

namespace serin::sdk {
namespace {

std::string VariableIn(const Variables& variables, absl::string_view name) {
  const auto found = variables.find(name);
  return found == variables.end() ? "" : found->second;
}

// Finds settings outside the code. One called "data-center" is SERIN_DATA_CENTER, or in a file
// `serin.data-center`. A blank one counts as not given.
class OuterSettings {
 public:
  explicit OuterSettings(const Variables& variables) : variables_(variables) {}

  // Reads `path`, or if that is empty, `usual` if it exists.
  absl::Status AddFile(const std::filesystem::path& path, const std::filesystem::path& usual) {
    if (path.empty() && !files::Exists(usual)) return absl::OkStatus();
    File file{.path = path.empty() ? usual : path};
    ASSIGN_OR_RETURN(file.values, ReadPropertiesFile(file.path));
    files_.push_back(std::move(file));
    return absl::OkStatus();
  }

  // For strings and paths.
  template <typename Text>
  void Fill(absl::string_view name, Text& option) {
    const Found found = Find(name);
    if (option.empty()) option = found.text;
  }

  void Fill(absl::string_view name, std::vector<std::string>& option) {
    const Found found = Find(name);
    if (option.empty()) option = ToList(found.text);
  }

  template <typename T>
  absl::Status Fill(absl::string_view name, std::optional<T>& option, T usual,
                    std::optional<T> (*convert)(absl::string_view), absl::string_view expected) {
    const Found found = Find(name);
    if (!option) option = found.text.empty() ? usual : convert(found.text);
    if (option) return absl::OkStatus();
    return Error(reasons::kInvalidField, found.place, " is ", Quote(found.text), "; write ",
                 expected);
  }

  // Call it once every setting has been asked for.
  void WarnOfUnknownKeys(const Log& log) const {
    for (const File& file : files_) {
      for (const auto& [key, value] : file.values) {
        if (!absl::StartsWith(key, "serin.") || known_keys_.contains(key)) continue;
        log.Write(LogLevel::kWarning, Quote(key), " in ", files::QuotePath(file.path),
                  " is not a setting");
      }
    }
  }

 private:
  struct File {
    std::filesystem::path path;
    KeyValues values;
  };
  struct Found {
    std::string text;
    std::string place;
  };

  Found Find(absl::string_view name) {
    const std::string key = absl::StrCat("serin.", name);
    known_keys_.insert(key);
    const std::string variable =
        absl::StrReplaceAll(absl::AsciiStrToUpper(key), {{".", "_"}, {"-", "_"}});
    Found found{VariableIn(variables_, variable), variable};
    absl::StripAsciiWhitespace(&found.text);
    for (const File& file : files_) {
      const auto entry = file.values.find(key);
      if (!found.text.empty() || entry == file.values.end()) continue;
      found = {std::string(absl::StripAsciiWhitespace(entry->second)),
               absl::StrCat(key, " in ", files::QuotePath(file.path))};
    }
    return found;
  }

  const Variables& variables_;
  std::vector<File> files_;
  absl::flat_hash_set<std::string> known_keys_;
};

absl::Status FillFromOutside(Options& options, const Variables& variables, const Log& log) {
  using std::chrono::milliseconds;
  OuterSettings outer(variables);
  outer.Fill("app-properties", options.app_properties);
  RETURN_IF_ERROR(outer.AddFile(options.app_properties, "app.properties"));
  outer.Fill("server-properties", options.server_properties);
  RETURN_IF_ERROR(outer.AddFile(options.server_properties, "/etc/serin/server.properties"));

  outer.Fill("app", options.app);
  outer.Fill("config", options.addresses);
  outer.Fill("namespaces", options.namespaces);
  outer.Fill("access-key", options.access_key);
  outer.Fill("previous-access-key", options.previous_access_key);
  outer.Fill("tls-ca-file", options.tls_ca_file);
  outer.Fill("cluster", options.cluster);
  outer.Fill("data-center", options.data_center);
  outer.Fill("client-id", options.client_id);
  outer.Fill("ip", options.ip);
  outer.Fill("label", options.labels);
  outer.Fill("profiles", options.profiles);
  outer.Fill("cache-dir", options.cache_directory);
  outer.Fill("cache-name", options.cache_name);
  outer.Fill("env", options.environment);
  outer.Fill("local-dir", options.local_directory);
  RETURN_IF_ERROR(outer.Fill("cache", options.cache, true, ToBool, "true or false"));
  RETURN_IF_ERROR(outer.Fill("discover", options.discover, true, ToBool, "true or false"));
  RETURN_IF_ERROR(outer.Fill("load-timeout", options.load_timeout, milliseconds(5'000), ToDuration,
                             "a duration such as 5s"));
  RETURN_IF_ERROR(outer.Fill("check-interval", options.check_interval, milliseconds(300'000),
                             ToDuration, "a duration such as 5m"));
  RETURN_IF_ERROR(outer.Fill("traffic-interval", options.traffic_interval, milliseconds(5'000),
                             ToDuration, "a duration such as 5s"));
  outer.WarnOfUnknownKeys(log);
  return absl::OkStatus();
}

absl::Status NormalizeName(IdKind kind, std::string& name) {
  if (name.empty() && kind != IdKind::kNamespace) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Id id, Id::Parse(kind, name));
  name = id.str();
  return absl::OkStatus();
}

absl::Status NormalizeNames(Options& options) {
  RETURN_IF_ERROR(NormalizeName(IdKind::kApp, options.app));
  RETURN_IF_ERROR(NormalizeName(IdKind::kEnvironment, options.environment));
  RETURN_IF_ERROR(NormalizeName(IdKind::kCluster, options.cluster));
  RETURN_IF_ERROR(NormalizeName(IdKind::kCluster, options.data_center));
  absl::flat_hash_set<Id> seen;
  for (std::string& name : options.namespaces) {
    RETURN_IF_ERROR(NormalizeName(IdKind::kNamespace, name));
    if (!seen.insert(Id(name)).second) {
      return Error(reasons::kInvalidField, "namespace ", Quote(name), " is listed twice");
    }
  }
  return limits::CheckCount("namespaces", seen.size(), limits::kNamespacesPerStream);
}

absl::Status Complete(Options& options, const Variables& variables, const Log& log) {
  RETURN_IF_ERROR(FillFromOutside(options, variables, log));
  if (options.namespaces.empty()) options.namespaces = {DefaultNamespace().str()};
  if (options.cache_directory.empty()) options.cache_directory = DefaultCacheDirectory(variables);
  // A key that was read from a file often ends in a line break.
  absl::StripAsciiWhitespace(&options.access_key);
  absl::StripAsciiWhitespace(&options.previous_access_key);
  // Clocks overflow on milliseconds::max().
  constexpr std::chrono::milliseconds kYear = std::chrono::hours(24 * 365);
  options.load_timeout = std::min(*options.load_timeout, kYear);
  options.check_interval = std::min(*options.check_interval, kYear);
  return NormalizeNames(options);
}

absl::Status CheckConnectionSettings(const Options& options, absl::string_view alternative) {
  if (options.addresses.empty()) {
    return Error(reasons::kInvalidField,
                 "no config service was given: set Options::addresses or SERIN_CONFIG to its "
                 "HOST:PORT",
                 alternative);
  }
  for (const std::string& address : options.addresses) RETURN_IF_ERROR(CheckConfigAddress(address));
  RETURN_IF_ERROR(Prefixed("the TLS CA file", dial::CheckCaFile(options.tls_ca_file)));
  // gRPC aborts the process on such a header.
  if (!std::ranges::all_of(options.access_key, absl::ascii_isgraph)) {
    return Error(reasons::kInvalidField,
                 "the access key has a space or a character that is not printable ASCII");
  }
  return absl::OkStatus();
}

}  // namespace

Variables ProcessVariables() {
  Variables variables;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::pair<std::string, std::string> variable =
        absl::StrSplit(*entry, absl::MaxSplits('=', 1));
    variables.insert(variable);
  }
  return variables;
}

std::string DescribeNamespace(const Options& options, const std::string& name) {
  std::string text = name;
  if (options.app.empty()) return text;
  absl::StrAppend(&text, " of ", options.app);
  if (!options.environment.empty()) absl::StrAppend(&text, "/", options.environment);
  if (!options.cluster.empty() && Id(options.cluster) != DefaultCluster()) {
    absl::StrAppend(&text, ", cluster ", options.cluster);
  }
  return text;
}

std::filesystem::path DefaultCacheDirectory(const Variables& variables) {
  // systemd sets it, to a list, for a unit with CacheDirectory=.
  const std::string of_unit = VariableIn(variables, "CACHE_DIRECTORY");
  if (!of_unit.empty()) return of_unit.substr(0, of_unit.find(':'));
  const std::filesystem::path xdg = VariableIn(variables, "XDG_CACHE_HOME");
  if (xdg.is_absolute()) return xdg / "serin";
  const std::filesystem::path home = VariableIn(variables, "HOME");
  return home.empty() ? home : home / ".cache/serin";
}

absl::StatusOr<Options> CompleteOptions(Options options, const Variables& variables,
                                        const Log& log) {
  RETURN_IF_ERROR(Complete(options, variables, log));
  if (!options.local_directory.empty()) return options;
  RETURN_IF_ERROR(CheckConnectionSettings(options, ", or SERIN_LOCAL_DIR to read files"));
  if (options.app.empty() && Id(options.namespaces.front()) == DefaultNamespace()) {
    return Error(reasons::kInvalidField, "no app was given: set Options::app or SERIN_APP");
  }
  if (*options.check_interval < std::chrono::seconds(1)) {
    return Error(reasons::kInvalidField, "the check interval is less than 1s");
  }
  if (*options.traffic_interval < std::chrono::seconds(1) ||
      *options.traffic_interval > std::chrono::minutes(1)) {
    return Error(reasons::kInvalidField, "the traffic interval must be from 1s to 1m");
  }
  return options;
}

absl::StatusOr<Options> CompleteRegistryOptions(Options options, const Variables& variables,
                                                const Log& log) {
  RETURN_IF_ERROR(Complete(options, variables, log));
  RETURN_IF_ERROR(CheckConnectionSettings(options, ""));
  return options;
}

std::string ClientIdOf(const Options& options) {
  if (!options.client_id.empty()) return options.client_id;
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace serin::sdk

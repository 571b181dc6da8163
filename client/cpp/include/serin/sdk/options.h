#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "serin/sdk/snapshot.h"

namespace serin::sdk {

// For a validator to throw when trouble on this machine, such as a full disk, keeps it from
// judging. That is no rejection: the release is offered again every few seconds.
class TryAgain : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Judges the configuration as it would be with a new release. Returns why it is unfit, or nothing
// to accept it. Any other exception rejects it too. Calls never overlap, and the first comes before
// the client's constructor returns.
using Validator = std::function<std::optional<std::string>(const Snapshot& candidate)>;

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

// Calls never overlap.
using Logger = std::function<void(LogLevel level, std::string_view message)>;

// A setting that names a variable and is left empty here is taken from that variable, then from
// app.properties, then from server.properties. There, SERIN_DATA_CENTER is `serin.data-center`.
struct Options {
  // SERIN_APP. May be empty to read only public namespaces.
  std::string app;
  // SERIN_CONFIG. HOST:PORT of one or more replicas of the environment's config service.
  std::vector<std::string> addresses;
  // SERIN_NAMESPACES. An earlier one wins over a later one. By default, `application`.
  std::vector<std::string> namespaces;
  // SERIN_ACCESS_KEY.
  std::string access_key;
  // SERIN_PREVIOUS_ACCESS_KEY. Opens a cache that was encrypted before a rotation. It is never
  // sent.
  std::string previous_access_key;
  // SERIN_TLS_CA_FILE. Whom to trust at an address that starts with grpcs://, if not the system's
  // authorities.
  std::filesystem::path tls_ca_file;

  // SERIN_CLUSTER and SERIN_DATA_CENTER. The clusters to try, before `default`.
  std::string cluster;
  std::string data_center;
  // SERIN_CLIENT_ID, SERIN_IP and SERIN_LABEL: what branch rules pick a client by. By default, the
  // host name, the address that the connection comes from, and none.
  std::string client_id;
  std::string ip;
  std::vector<std::string> labels;

  // The active Spring profiles. A profile's section of a YAML or properties namespace counts only
  // if they meet its condition.
  std::vector<std::string> profiles;

  // Values that win over every namespace.
  std::map<std::string, std::string> overrides;
  Validator validator;
  // By default, warnings and errors go to standard error.
  Logger logger;
  // Whether YAML and JSON namespaces give keys. If so, a release that cannot is rejected.
  bool flatten = true;

  // SERIN_CACHE. On by default.
  std::optional<bool> cache;
  // SERIN_CACHE_DIR. By default $CACHE_DIRECTORY, or serin under $XDG_CACHE_HOME or ~/.cache.
  std::filesystem::path cache_directory;
  // SERIN_CACHE_NAME. Keeps the cache apart from those of programs whose validators may accept
  // other releases. By default, the program's name and `namespaces`.
  std::string cache_name;
  // SERIN_ENV. A config service of another environment then refuses the client. It also tells
  // environments' caches apart. Without it `addresses` do, so that changing them starts a new
  // cache.
  std::string environment;
  // SERIN_LOCAL_DIR. Reads each namespace from a file in this directory, once, and calls no server.
  std::filesystem::path local_directory;

  // SERIN_DISCOVER. Whether to use the addresses that replicas advertise too. On by default.
  std::optional<bool> discover;
  // SERIN_LOAD_TIMEOUT. How long the constructor waits for the service. By default, 5 s.
  std::optional<std::chrono::milliseconds> load_timeout;
  // SERIN_CHECK_INTERVAL. How often to compare with another replica. By default, 5 minutes.
  std::optional<std::chrono::milliseconds> check_interval;

  // SERIN_APP_PROPERTIES and SERIN_SERVER_PROPERTIES: the files of settings. By default
  // ./app.properties and /etc/serin/server.properties, which need not exist.
  std::filesystem::path app_properties;
  std::filesystem::path server_properties;

  // SERIN_TRAFFIC_INTERVAL. How often to report what RecordRequest has counted. By default, 5 s.
  std::optional<std::chrono::milliseconds> traffic_interval;
  // Whether a rollout may take it for a good sign that this client has applied a change. By
  // default, whether there is a validator.
  std::optional<bool> can_reject;
};

}  // namespace serin::sdk

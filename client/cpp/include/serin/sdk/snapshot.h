#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace serin::sdk {

struct State;

// Where values came from, from worst to best.
enum class Source : uint8_t {
  kNone,    // Nothing has been loaded.
  kCache,   // The last good release of an earlier run, which no replica has confirmed.
  kLocal,   // A file in `Options::local_directory`.
  kRemote,  // The config service.
};

// "none", "cache", "local" or "remote".
std::string_view SourceName(Source source);

struct NamespaceStatus {
  // As in the options, without any ".properties".
  std::string name;
  Source source = Source::kNone;
  // The view in use, and the resource names of the releases that it is made of.
  std::string view_id;
  std::vector<std::string> releases;
  // The service no longer has anything for this namespace, and its last values stay in use.
  bool deleted = false;
  // Why the service's current release was rejected. Empty if it was not.
  std::string rejection;
  // Whether its values may include secrets, and so should not be logged or stored in plain text.
  bool has_secrets = false;
  // Why the service's current release could not be tried yet, in the words of a TryAgain.
  std::string trouble;
  // The service's revision when the view was put to use. A later release has a higher one.
  int64_t revision = 0;

  bool operator==(const NamespaceStatus&) const = default;
};

// The getters of Client and Snapshot. They are thread-safe, do no I/O, and never wait for an update
// to be fetched or validated.
//
// A key is looked for in the overrides, each namespace in order, and the environment variables.
// If it is missing, or its value is not of the type, a getter gives `fallback` or nothing. All but
// GetString ignore white space around the value.
class Reader {
 public:
  std::optional<std::string> GetString(std::string_view key) const;
  std::string GetString(std::string_view key, std::string_view fallback) const;

  // Decimal.
  std::optional<int64_t> GetInt(std::string_view key) const;
  int64_t GetInt(std::string_view key, int64_t fallback) const;

  // Finite, with "." for the point in any locale.
  std::optional<double> GetDouble(std::string_view key) const;
  double GetDouble(std::string_view key, double fallback) const;

  // true, yes, on or 1; false, no, off or 0. In any letter case.
  std::optional<bool> GetBool(std::string_view key) const;
  bool GetBool(std::string_view key, bool fallback) const;

  // Such as 250ms, 1.5s or 2d3h4m. A bare number is milliseconds.
  std::optional<std::chrono::milliseconds> GetDuration(std::string_view key) const;
  std::chrono::milliseconds GetDuration(std::string_view key,
                                        std::chrono::milliseconds fallback) const;

  // `key[0]`, `key[1]` and so on, or else the value split at commas, trimmed, without empty parts.
  std::optional<std::vector<std::string>> GetList(std::string_view key) const;
  std::vector<std::string> GetList(std::string_view key, std::vector<std::string> fallback) const;

  // A namespace as a file: the exact text of YAML, JSON, XML or text, or properties sorted by key.
  // Nothing if it has not been loaded.
  std::optional<std::string> GetFile(std::string_view namespace_name) const;

  // The keys of the overrides and the namespaces, sorted.
  std::vector<std::string> Keys(std::string_view prefix = {}) const;

  // In the order of the options.
  std::vector<NamespaceStatus> namespaces() const;
  // The worst of the namespaces' sources.
  Source source() const;

 protected:
  Reader() = default;
  Reader(const Reader&) = default;
  Reader& operator=(const Reader&) = default;
  ~Reader() = default;

 private:
  // Good until this thread's next read, provided that `keep_alive` is kept.
  virtual const State& Current(std::shared_ptr<const State>& keep_alive) const = 0;
};

// The whole configuration at one moment. It never changes, is cheap to copy, and may outlive its
// client. Use one to read several keys that must come from the same release.
class Snapshot final : public Reader {
 public:
  // For the library. Get one from Client::snapshot().
  explicit Snapshot(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  // No move, so that no snapshot is ever empty.
  Snapshot(const Snapshot&) = default;
  Snapshot& operator=(const Snapshot&) = default;

  // GetString without the copy. The text lasts as long as this snapshot or a copy of it.
  std::optional<std::string_view> Find(std::string_view key) const&;
  void Find(std::string_view key) const&& = delete;

  // For a slow validator: whether a later release has arrived while it was judging this one. It may
  // then throw TryAgain, to go straight to that.
  bool superseded() const;

 private:
  const State& Current(std::shared_ptr<const State>& keep_alive) const override;

  std::shared_ptr<const State> state_;
};

}  // namespace serin::sdk

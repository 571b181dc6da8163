#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "common/changelog/history.h"
#include "common/changelog/log.h"
#include "common/model/resolution/directory.h"

namespace serin::config {

// Where to find what log entries only refer to: the database, or a snapshot.
class Source {
 public:
  virtual ~Source() = default;

  // As changelog::DecodeReleases.
  virtual absl::StatusOr<std::vector<std::optional<ServedNamespace>>> Namespaces(
      const std::vector<changelog::Entry>& entries, const Directory& known) = 0;
  virtual absl::StatusOr<std::string> SecretOfAccessKey(const std::string& id) = 0;
};

class DatabaseSource final : public Source {
 public:
  explicit DatabaseSource(db::Transaction& tx) : tx_(tx) {}

  absl::StatusOr<std::vector<std::optional<ServedNamespace>>> Namespaces(
      const std::vector<changelog::Entry>& entries, const Directory& known) override;
  absl::StatusOr<std::string> SecretOfAccessKey(const std::string& id) override;

 private:
  db::Transaction& tx_;
};

// All that a replica was made from. It shares the releases, so it is quick to take.
struct Image {
  int64_t revision = 0;
  // Of the database that it was last read from.
  std::string epoch;
  changelog::History seen;
  int64_t environment_id = 0;
  std::vector<changelog::Entry> entries;
  // As in LogCursor.
  std::vector<changelog::Entry> lost;
  std::string lost_since;
  std::vector<std::shared_ptr<const Release>> releases;
  absl::flat_hash_map<std::string, std::string> access_key_secrets;
};

}  // namespace serin::config

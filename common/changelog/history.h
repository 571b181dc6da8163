#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "common/changelog/log.h"

// A restored database uses revisions again, so only a revision and its epoch together name a write.
namespace serin::changelog {

struct Version {
  // Empty for what was written before the database listed its epochs.
  std::string epoch;
  int64_t revision = 0;

  bool operator==(const Version&) const = default;
};

// A set of writes, as a version vector: the last revision of each epoch.
class History {
 public:
  History() = default;
  template <typename Map>
  explicit History(const Map& ends) : ends_(ends.begin(), ends.end()) {}

  bool Includes(const Version& version) const;
  bool Includes(const History& other) const;
  // With all that came before it in its epoch.
  void Add(const Version& version);
  void Add(const History& other);

  const std::map<std::string, int64_t>& ends() const { return ends_; }

 private:
  std::map<std::string, int64_t> ends_;
};

// The epochs that lead to the head of an environment's configuration.
struct Lineage {
  struct Epoch {
    std::string name;
    int64_t start_revision = 0;
  };

  // Oldest first.
  std::vector<Epoch> epochs;
  // All that the log has or builds on.
  History history;

  std::string EpochOf(int64_t revision) const;
};

absl::StatusOr<Lineage> ReadLineage(db::Transaction& tx, const Head& head);

// At `revision`, the admin service heard of a lost epoch up to `heard`.
struct RestoreReport {
  Version heard;
  int64_t revision = 0;
};

absl::StatusOr<std::vector<RestoreReport>> ReadRestoreReports(db::Transaction& tx,
                                                              int64_t environment_id);

History HeardIn(const std::vector<RestoreReport>& reports);

// Whether the admin service had heard of the lost `version` before it wrote `revision`.
bool WasHeardOf(const Version& version, int64_t revision,
                const std::vector<RestoreReport>& reports);

using GroupAndKey = std::pair<std::string, std::string>;

// The lost entries that wait for a decision.
absl::StatusOr<std::map<GroupAndKey, Version>> ReadUndecided(db::Transaction& tx,
                                                             int64_t environment_id);

}  // namespace serin::changelog

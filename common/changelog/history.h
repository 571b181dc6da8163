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
  // Adds `version` and every earlier revision of its epoch.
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
  // Every write that the log has or builds on.
  History history;

  std::string EpochOf(int64_t revision) const;
};

absl::StatusOr<Lineage> ReadLineage(db::Transaction& tx, const Head& head);

// A config replica's report of writes that a restore lost: those of one epoch, up to `heard`. The
// admin service recorded it at `revision`.
struct RestoreReport {
  Version heard;
  int64_t revision = 0;
};

absl::StatusOr<std::vector<RestoreReport>> ReadRestoreReports(db::Transaction& tx,
                                                              int64_t environment_id);

History ReportedHistory(const std::vector<RestoreReport>& reports);

// Whether the lost `version` had been reported before the admin service wrote `revision`.
bool WasReportedBefore(const Version& version, int64_t revision,
                       const std::vector<RestoreReport>& reports);

using GroupAndKey = std::pair<std::string, std::string>;

// The entries that a restore lost, and that wait for an operator's decision.
absl::StatusOr<std::map<GroupAndKey, Version>> ReadUndecided(db::Transaction& tx,
                                                             int64_t environment_id);

}  // namespace serin::changelog

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"

#include "common/changelog/history.h"
#include "common/changelog/log.h"

namespace serin::config {

// A replica's place in one stream of an environment's change log. For one thread, except that any
// may ask what it follows.
//
// Configuration never goes back in time: where the log has lost an entry, as after a restore, the
// cursor keeps its own until the log has one that was written in knowledge of it. The registry
// follows the log wherever it goes.
class LogCursor {
 public:
  using GroupAndKey = changelog::GroupAndKey;
  using Keys = absl::flat_hash_set<GroupAndKey>;

  // What leads from the cursor's place to `head`.
  struct Step {
    changelog::Head head;
    // To serve at. It is past the head's if the log has gone back.
    int64_t revision = 0;
    std::vector<changelog::Entry> entries;
    Keys lost;
    std::string lost_since;
    // Whether it comes from comparing the whole log with what has been applied.
    bool compared = false;
    // What the cursor will then have seen too.
    changelog::History seen;
    // Whether any replica's lost entries wait for a decision. If none do, all that was reported.
    bool is_undecided = false;
    changelog::History decided;
  };

  LogCursor(Id environment, changelog::Stream stream)
      : environment_(std::move(environment)), stream_(stream) {}

  const Id& environment() const { return environment_; }
  changelog::Stream stream() const { return stream_; }

  // Unset if there is no news. With `from_scratch` it does not trust its place.
  absl::StatusOr<std::optional<Step>> Next(db::Transaction& tx, bool from_scratch) const;
  void Advance(const Step& step);
  // The latest entry for each key, in no order.
  std::vector<changelog::Entry> Applied() const;
  // Grows with each step, even one that a restore of the database has left at the same revision.
  int64_t steps() const { return steps_; }

  const changelog::Head& head() const { return position_; }
  int64_t revision() const { return revision_; }
  // The keys whose entries the log has lost.
  const Keys& lost() const { return lost_; }
  // The first of the database's epochs that lacks them.
  const std::string& lost_since() const { return lost_since_; }
  // The writes that it has applied, held out against or seen decided, in every history of the
  // database.
  const changelog::History& seen() const { return seen_; }
  // Whether the log had lost any of those when it was last compared, even if nothing differs.
  bool has_seen_more() const { return has_seen_more_; }
  // Grows whenever it has compared the whole log, or what is lost has changed.
  int64_t comparisons() const { return comparisons_; }
  // Without their data.
  std::vector<changelog::Entry> LostEntries() const;

  // Whether a notification with this payload may be about this environment.
  bool IsConcernedBy(const std::string& payload) const;

 private:
  struct Held {
    changelog::Version version;
    std::optional<std::string> data;
  };

  // What tells whether a log's entry was written in knowledge of a held one.
  struct Evidence {
    changelog::Lineage lineage;
    std::vector<changelog::RestoreReport> reports;
  };

  bool CanFollow(const changelog::Head& head) const;
  bool Outranks(const changelog::Head& head) const;
  static absl::StatusOr<Evidence> ReadEvidence(db::Transaction& tx, Step& step);
  void Sort(changelog::Entry entry, const std::optional<Evidence>& evidence, Step& step) const;
  void AddMissing(const Keys& in_log, Step& step) const;
  std::string LostSince(const changelog::Lineage& lineage, const Step& step) const;

  const Id environment_;
  const changelog::Stream stream_;
  changelog::Head position_;
  int64_t revision_ = 0;
  changelog::History seen_;
  bool has_seen_more_ = false;
  bool is_undecided_ = false;
  Keys lost_;
  std::string lost_since_;
  int64_t steps_ = 0;
  int64_t comparisons_ = 0;
  absl::flat_hash_map<GroupAndKey, Held> applied_;
};

}  // namespace serin::config

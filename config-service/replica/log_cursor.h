#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "common/changelog/log.h"

namespace serin::config {

// A replica's place in one stream of an environment's change log. For one thread, except that any
// may ask what it follows.
class LogCursor {
 public:
  // What leads from the cursor's place to `head`.
  struct Step {
    changelog::Head head;
    std::vector<changelog::Entry> entries;
    // Whether it comes from comparing the whole log with what has been applied.
    bool compared = false;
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

  // Whether a notification with this payload may be about this environment.
  bool IsConcernedBy(const std::string& payload) const;

 private:
  using GroupAndKey = std::pair<std::string, std::string>;

  bool CanFollow(const changelog::Head& head) const;
  absl::StatusOr<std::vector<changelog::Entry>> ReadDifferences(db::Transaction& tx,
                                                                const changelog::Head& head) const;

  const Id environment_;
  const changelog::Stream stream_;
  changelog::Head position_;
  int64_t steps_ = 0;
  // Each entry's revision and data.
  absl::flat_hash_map<GroupAndKey, std::pair<int64_t, std::optional<std::string>>> applied_;
};

}  // namespace serin::config

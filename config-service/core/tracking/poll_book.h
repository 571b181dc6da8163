#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"

namespace serin::config {

enum class PollEnding : uint8_t { kAnswered, kClosedByClient };

struct PollNews {
  bool empty() const { return begun.empty() && ended.empty() && first.empty(); }

  std::vector<std::string> begun;
  std::vector<std::string> ended;
  std::vector<std::string> first;
};

// Which clients are long-polling this replica, by their poll keys. A client polls again and again,
// so a key has ended only when its last poll is not followed by another in time. Clients may share
// a key. Reads no clock. Not thread-safe.
class PollBook {
 public:
  // How long a client has to poll again. One that was answered may fetch and apply first.
  static constexpr absl::Duration kGapAfterAnswer = absl::Seconds(10);
  static constexpr absl::Duration kGapAfterClose = absl::Seconds(5);

  // A poll that repeats the last one goes unreported for `quiet_time`.
  PollBook(absl::Duration quiet_time, size_t most_keys)
      : quiet_time_(quiet_time), most_keys_(most_keys) {}

  // A poll `is_first` if its client has just started.
  void Begin(const std::string& key, bool is_first, absl::Time now);
  void End(const std::string& key, PollEnding ending, absl::Time now);
  // Reports the key again if it is being polled.
  void Repeat(const std::string& key);

  // At most `most` keys to report, as they stand now.
  PollNews Take(size_t most, absl::Time now);
  void PutBack(const PollNews& news);

 private:
  struct Entry {
    int open = 0;
    // When it was last reported, and how many were open then. One more is another client.
    absl::Time report_time = absl::InfinitePast();
    int reported_open = 0;
    // While none is open, its place in `endings_`.
    absl::Time end_time;
  };

  const absl::Duration quiet_time_;
  const size_t most_keys_;
  absl::flat_hash_map<std::string, Entry> entries_;
  std::set<std::pair<absl::Time, std::string>> endings_;
  absl::flat_hash_set<std::string> due_;
  absl::flat_hash_set<std::string> firsts_due_;
  // Keys to report a second time, and when: another replica may not have reported the fetch yet.
  std::deque<std::pair<absl::Time, std::string>> repeats_;
};

}  // namespace serin::config

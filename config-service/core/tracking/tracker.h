#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/base/clock.h"
#include "config-service/core/tracking/poll_book.h"
#include "config-service/core/tracking/session.h"
#include "config-service/core/tracking/traffic_book.h"

namespace serin::config {

// An answer to a client that has no stream, whether it carried the view or confirmed it.
struct Fetch {
  const Client& client;
  v1::Client::Protocol protocol;
  const std::string& access_key;
  const Id& ns;
  const std::string& view_id;
  const Layers& layers;
  int64_t revision;
  // Whether it goes on to watch by long polls.
  bool will_poll = false;
  // The address that its polls have if they claim none.
  std::optional<IpAddress> sender;
  // Whether it held nothing yet.
  bool is_cold = false;
};

// Remembers what the admin service has yet to be told about this replica's clients. Thread-safe.
// It never calls a session while it holds its lock, so a session may call it under its own.
class Tracker {
 public:
  // What one report takes.
  struct Batch {
    std::vector<std::shared_ptr<const Session>> sessions;
    PollNews polls;
    // Changes had to be dropped, so earlier reports can no longer be trusted.
    bool overflowed = false;
    // If a report fails, this is dropped: late samples would be taken for recent ones.
    TrafficBook::Samples traffic;
  };

  // While one exists, Take gives nothing unless changes have waited for 5 seconds. Clients get a
  // release first, and the admin service hears of that afterwards. There can be one at a time.
  class ReportPause {
   public:
    explicit ReportPause(Tracker& tracker) : tracker_(tracker) { tracker_.paused_ = true; }
    ReportPause(const ReportPause&) = delete;
    ReportPause& operator=(const ReportPause&) = delete;
    ~ReportPause() { tracker_.paused_ = false; }

   private:
    Tracker& tracker_;
  };

  explicit Tracker(const Clock& clock);

  // For a stream. After Ended it is described once more, and forgotten.
  void Changed(const std::shared_ptr<const Session>& stream);
  void Ended(const std::shared_ptr<const Session>& stream);

  void Served(const Id& app, const TrafficBook::Sample& sample);

  // Costs one look-up when it repeats what was recently noted.
  void Fetched(const Fetch& fetch);
  // For a stream that ends because a namespace has secrets and its client has no access key.
  void Refused(internal::v1::ClientSession session);

  // A long poll shows that the client that fetched `ns` is still watching. Leave out the end of one
  // that this replica's stopping cuts short.
  // PollBegan returns the key for PollEnded.
  std::string PollBegan(const Client& client, bool has_key, const Id& ns, bool is_first);
  void PollEnded(const std::string& key, PollEnding ending);

  // For the reporter.
  Batch Take(size_t most);
  void PutBack(const Batch& batch);
  void MarkAllChanged();
  // Forgets clients that have not fetched lately.
  void Sweep();

 private:
  struct Noted {
    absl::Time time = absl::InfinitePast();
    std::string view_id;
    std::string access_key;
    std::shared_ptr<const Session> session;
    // How many fetches in a row were cold.
    int cold_fetches = 0;
  };

  // Null if there is no room for one more.
  Noted* NotedAs(const std::string& identity) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Replace(Noted& noted, Noted with) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void MarkChanged(const std::shared_ptr<const Session>& session)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Clock& clock_;
  std::atomic<bool> paused_ = false;
  absl::Mutex mutex_;
  absl::flat_hash_set<std::shared_ptr<const Session>> streams_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, Noted> fetches_ ABSL_GUARDED_BY(mutex_);
  PollBook polls_ ABSL_GUARDED_BY(mutex_);

  absl::flat_hash_set<std::shared_ptr<const Session>> changed_ ABSL_GUARDED_BY(mutex_);
  TrafficBook traffic_ ABSL_GUARDED_BY(mutex_);
  absl::Time traffic_due_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Time last_emptied_ ABSL_GUARDED_BY(mutex_);
  bool overflowed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::config

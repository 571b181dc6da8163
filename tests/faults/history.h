#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"

// What everyone did and saw during a run. A view is its keys and values as one line of text.
namespace serin::faults {

// One of the states that an app's only writer takes it through.
struct Phase {
  // What is meant for a client without the label `canary`, and for one with it.
  std::string plain;
  std::string canary;
  // From when it may be seen: the writer had not asked for it before.
  int64_t from_tick = 0;
  // A rollout gives the canaries' view to other clients too, and takes it off some of them again.
  bool is_rollout = false;
};

struct Sight {
  std::string view;
  int64_t tick = 0;
  // The client then goes on to judge those that it had skipped for this one.
  bool is_rejected = false;
};

struct ClientHistory {
  std::string app;
  bool is_canary = false;
  std::vector<Sight> sights;
};

// Every write has a name of its own, which is stored with it.
struct Audit {
  std::set<std::string> acknowledged;
  std::multiset<std::string> stored;
};

// A client once the writers and the faults have paused, and it has had its time.
struct Rest {
  std::string client;
  std::string held;
  std::string meant;
};

// What a replica or a new client had while everything behind it was down.
struct OutageRead {
  std::string reader;
  std::string app;
  std::optional<std::string> view;
  // It may not be of a phase that was over by then.
  int64_t since_tick = 0;
};

// A write by someone who has no right to it.
struct Trespass {
  std::string caller;
  bool succeeded = false;
};

struct History {
  std::map<std::string, std::vector<Phase>> phases_by_app;
  std::map<std::string, ClientHistory> clients;
  std::vector<Audit> audits;
  std::vector<Rest> rests;
  std::vector<OutageRead> outage_reads;
  std::vector<Trespass> trespasses;
  // As IP:PORT: what the services were told of, and what they were seen connected to.
  std::set<std::string> configured_hosts;
  std::set<std::string> called_hosts;
  // What ended a writer or a client, such as an error that no fault explains.
  std::vector<std::string> surprises;
  // Gives the order of what different threads record.
  int64_t ticks = 0;
};

// A history that many threads write.
class Recorder {
 public:
  template <typename Use>
  auto With(Use use) {
    const absl::MutexLock lock(&mutex_);
    ++history_.ticks;
    return use(history_);
  }

 private:
  absl::Mutex mutex_;
  History history_;
};

// `values` is a map.
template <typename Map>
std::string ViewOf(const Map& values) {
  std::string view;
  for (const auto& [key, value] :
       std::map<std::string, std::string>(values.begin(), values.end())) {
    view.append(key).append("=").append(value).append(" ");
  }
  return view;
}

}  // namespace serin::faults

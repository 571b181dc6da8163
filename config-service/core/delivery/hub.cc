#include "config-service/core/delivery/hub.h"

#include <algorithm>
#include <utility>

#include "absl/random/random.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/to_vector.h"

namespace serin::config {

void Hub::Watch(const std::shared_ptr<Watcher>& watcher, std::vector<Topic> interests) {
  const absl::MutexLock lock(&mutex_);
  std::vector<Topic>& held = interests_[watcher];
  Unindex(watcher, held);
  held = std::move(interests);
  for (const Topic& interest : held) by_namespace_[interest.ns][interest.app].insert(watcher);
}

void Hub::WatchAlso(const std::shared_ptr<Watcher>& watcher, const std::vector<Topic>& interests) {
  const absl::MutexLock lock(&mutex_);
  std::vector<Topic>& held = interests_[watcher];
  held.insert(held.end(), interests.begin(), interests.end());
  for (const Topic& interest : interests) by_namespace_[interest.ns][interest.app].insert(watcher);
}

void Hub::Remove(const std::shared_ptr<Watcher>& watcher) {
  const absl::MutexLock lock(&mutex_);
  if (const auto held = interests_.extract(watcher); !held.empty()) Unindex(watcher, held.mapped());
}

void Hub::Unindex(const std::shared_ptr<Watcher>& watcher, const std::vector<Topic>& interests) {
  for (const Topic& interest : interests) {
    WatchersByApp& by_app = by_namespace_[interest.ns];
    Watchers& watchers = by_app[interest.app];
    watchers.erase(watcher);
    if (watchers.empty()) by_app.erase(interest.app);
    if (by_app.empty()) by_namespace_.erase(interest.ns);
  }
}

void Hub::Collect(const WatchersByApp& by_app, const std::string& app, Watchers& concerned) {
  if (app.empty()) {
    for (const auto& [any, watchers] : by_app) concerned.insert(watchers.begin(), watchers.end());
  } else if (const auto own = by_app.find(app); own != by_app.end()) {
    concerned.insert(own->second.begin(), own->second.end());
  }
}

void Hub::Wake(const Topics& topics) {
  Watchers concerned;
  {
    const absl::MutexLock lock(&mutex_);
    for (const Topic& topic : topics) {
      if (topic.ns.empty()) {
        for (const auto& [ns, by_app] : by_namespace_) Collect(by_app, topic.app, concerned);
      } else if (const auto by_app = by_namespace_.find(topic.ns); by_app != by_namespace_.end()) {
        Collect(by_app->second, topic.app, concerned);
      }
    }
  }
  for (const std::shared_ptr<Watcher>& watcher : concerned) watcher->WakeFor(topics);
}

absl::Status Hub::Admit() const {
  const absl::MutexLock lock(&mutex_);
  if (closed_) return ReplicaIsStopping();
  if (interests_.size() <= limit_) return absl::OkStatus();
  refusals_.Increment();
  return Error(reasons::kReplicaFull, "this replica is at its limit of ", limit_,
               " streams; try another");
}

void Hub::LimitTo(size_t watchers) {
  const absl::MutexLock lock(&mutex_);
  limit_ = watchers;
}

void Hub::DismissAll() {
  for (const auto& watcher : All()) watcher->Dismiss();
}

void Hub::KeepAlive() {
  for (const std::shared_ptr<Watcher>& watcher : All()) watcher->KeepAlive();
}

std::vector<std::shared_ptr<Watcher>> Hub::Close() {
  {
    const absl::MutexLock lock(&mutex_);
    closed_ = true;
  }
  return All();
}

std::vector<std::shared_ptr<Watcher>> Hub::All() const {
  const absl::MutexLock lock(&mutex_);
  return MapKeys(interests_);
}

size_t Hub::size() const {
  const absl::MutexLock lock(&mutex_);
  return interests_.size();
}

absl::Status ReplicaIsStopping() {
  return absl::UnavailableError("this replica is stopping; try another");
}

void Drain(const std::vector<Hub*>& hubs, absl::Duration longest) {
  // Any replica takes in 500 a second, so a few watchers need not wait.
  constexpr absl::Duration kLongestGap = absl::Milliseconds(2);
  std::vector<std::shared_ptr<Watcher>> watchers;
  for (Hub* hub : hubs) std::ranges::move(hub->Close(), std::back_inserter(watchers));
  if (watchers.empty()) return;
  std::ranges::shuffle(watchers, absl::BitGen());
  const absl::Duration gap = std::min(kLongestGap, longest / watchers.size());
  absl::Time turn = absl::Now();
  for (std::shared_ptr<Watcher>& watcher : watchers) {
    absl::SleepFor(turn - absl::Now());
    std::exchange(watcher, nullptr)->Dismiss();
    turn += gap;
  }
}

}  // namespace serin::config

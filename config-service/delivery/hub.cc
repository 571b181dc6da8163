#include "config-service/delivery/hub.h"

#include <utility>

namespace serin::config {

void Hub::Watch(const std::shared_ptr<Watcher>& watcher, std::vector<Audience> interests) {
  const absl::MutexLock lock(&mutex_);
  std::vector<Audience>& held = interests_[watcher];
  Unindex(watcher, held);
  held = std::move(interests);
  for (const Audience& interest : held) by_namespace_[interest.ns][interest.app].insert(watcher);
}

void Hub::Remove(const std::shared_ptr<Watcher>& watcher) {
  const absl::MutexLock lock(&mutex_);
  if (const auto held = interests_.extract(watcher); !held.empty()) Unindex(watcher, held.mapped());
}

void Hub::Unindex(const std::shared_ptr<Watcher>& watcher, const std::vector<Audience>& interests) {
  for (const Audience& interest : interests) {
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

void Hub::Wake(const Audiences& audiences) {
  Watchers concerned;
  {
    const absl::MutexLock lock(&mutex_);
    for (const Audience& audience : audiences) {
      if (audience.ns.empty()) {
        for (const auto& [ns, by_app] : by_namespace_) Collect(by_app, audience.app, concerned);
      } else if (const auto by_app = by_namespace_.find(audience.ns);
                 by_app != by_namespace_.end()) {
        Collect(by_app->second, audience.app, concerned);
      }
    }
  }
  for (const std::shared_ptr<Watcher>& watcher : concerned) watcher->Wake();
}

void Hub::DismissAll() {
  std::vector<std::shared_ptr<Watcher>> all;
  {
    const absl::MutexLock lock(&mutex_);
    for (const auto& [watcher, interests] : interests_) all.push_back(watcher);
  }
  for (const std::shared_ptr<Watcher>& watcher : all) watcher->Dismiss();
}

size_t Hub::size() const {
  const absl::MutexLock lock(&mutex_);
  return interests_.size();
}

}  // namespace serin::config

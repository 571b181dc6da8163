#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "common/base/to_vector.h"
#include "config-service/core/delivery/hub.h"

namespace serin::config {

// What each of a Nacos client's listens, subscriptions or registrations depends on. One connection
// can have thousands, so neither adding one nor a change to one costs a look at the rest. All of
// them depend on kNacosRulesTopic. Not thread-safe.
template <typename Key>
class NacosInterests {
 public:
  explicit NacosInterests(Hub& hub) : hub_(hub) {}

  // Has `watcher` woken for these. Returns whether any is new, so that a change may have been
  // missed.
  bool Set(const std::shared_ptr<Watcher>& watcher, const Key& key, std::vector<Topic> topics) {
    if (const auto known = by_key_.find(key); known != by_key_.end() && known->second == topics)
      return false;
    Erase(key);
    for (const Topic& topic : topics) by_namespace_[topic.ns].insert(key);
    count_ += topics.size();
    by_key_[key] = topics;

    // The hub keeps what was erased, until that is most of what it has.
    const bool starts_afresh = in_hub_.empty() || in_hub_.size() > (2 * count_) + 1;
    if (starts_afresh) {
      in_hub_ = {{.ns = kNacosRulesTopic}};
      for (const auto& [any, all] : by_key_) in_hub_.insert(all.begin(), all.end());
      hub_.Watch(watcher, {in_hub_.begin(), in_hub_.end()});
    } else {
      std::erase_if(topics, [this](const Topic& topic) { return !in_hub_.insert(topic).second; });
      hub_.WatchAlso(watcher, topics);
    }
    return true;
  }

  void Erase(const Key& key) {
    const auto erased = by_key_.extract(key);
    if (!erased) return;
    count_ -= erased.mapped().size();
    for (const Topic& topic : erased.mapped()) {
      by_namespace_[topic.ns].erase(key);
      if (by_namespace_[topic.ns].empty()) by_namespace_.erase(topic.ns);
    }
  }

  // The keys that `changed` may concern. An empty Topic stands for any change.
  std::vector<Key> ConcernedBy(const Topics& changed) const {
    if (changed.size() > by_key_.size()) return MapKeys(by_key_);
    std::set<Key> keys;
    for (const Topic& topic : changed) {
      if (topic.ns.empty() || topic.ns == kNacosRulesTopic) return MapKeys(by_key_);
      if (const auto found = by_namespace_.find(topic.ns); found != by_namespace_.end())
        keys.insert(found->second.begin(), found->second.end());
    }
    return {keys.begin(), keys.end()};
  }

  void End(const std::shared_ptr<Watcher>& watcher) {
    hub_.Remove(watcher);
    by_key_.clear();
    by_namespace_.clear();
    in_hub_.clear();
    count_ = 0;
  }

 private:
  Hub& hub_;
  std::map<Key, std::vector<Topic>> by_key_;
  absl::flat_hash_map<std::string, std::set<Key>> by_namespace_;
  Topics in_hub_;
  // Of the topics in `by_key_`.
  size_t count_ = 0;
};

}  // namespace serin::config

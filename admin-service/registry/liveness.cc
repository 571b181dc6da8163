#include "admin-service/registry/liveness.h"

#include "common/model/registry/instance.h"

namespace serin::admin {
namespace {

// Replicas report every second. In a longer gap nobody was listening.
constexpr absl::Duration kLongestReportGap = absl::Seconds(2);

}  // namespace

void Liveness::HearReplica(const std::string& replica_id, absl::Time now) {
  const absl::Duration gap = now - last_report_time_;
  if (gap > absl::ZeroDuration() && gap <= kLongestReportGap) listened_ += gap;
  if (gap > kLongestReportGap) listened_at_break_ = listened_;
  last_report_time_ = now;
  replicas_heard_[replica_id] = listened_;
}

void Liveness::HearHeartbeat(const std::string& key) {
  const auto found = instances_.find(key);
  if (found == instances_.end() || !found->second.replica_id.empty()) return;
  found->second.heard = listened_;
  if (!found->second.healthy) revived_.insert(key);
}

void Liveness::Track(const std::string& key, const Slot& slot) {
  revived_.erase(key);
  if (!slot.instance || slot.is_persistent()) {
    instances_.erase(key);
    return;
  }
  const auto [found, is_new] = instances_.try_emplace(key);
  Watched& watched = found->second;
  watched.replica_id = slot.holder.replica_id;
  watched.healthy = slot.instance->healthy();
  watched.unhealthy_after = registry::UnhealthyAfter(slot.instance->registration());
  watched.remove_after = registry::RemoveAfter(slot.instance->registration());
  if (is_new || watched.healthy) watched.heard = listened_;
  if (!watched.replica_id.empty()) replicas_heard_.try_emplace(watched.replica_id, listened_);
}

std::vector<Liveness::Finding> Liveness::Findings(bool thorough, size_t at_most) {
  std::vector<Finding> findings;
  const auto add = [&](const std::string& key, Fate fate) {
    if (findings.size() < at_most) findings.push_back({key, fate});
  };
  for (const std::string& key : revived_) add(key, Fate::kHealthy);
  if (!thorough) return findings;

  absl::erase_if(replicas_heard_,
                 [this](const auto& replica) { return listened_ - replica.second > grace_; });
  for (const auto& [key, watched] : instances_) {
    const absl::Duration silence = listened_ - watched.heard;
    if (!watched.replica_id.empty()) {
      if (!replicas_heard_.contains(watched.replica_id)) add(key, Fate::kRemoved);
    } else if (silence > watched.remove_after) {
      add(key, Fate::kRemoved);
    } else if (silence > watched.unhealthy_after && watched.healthy) {
      add(key, Fate::kUnhealthy);
    }
  }
  return findings;
}

}  // namespace serin::admin

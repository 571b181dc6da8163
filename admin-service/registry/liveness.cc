#include "admin-service/registry/liveness.h"

#include "common/model/registry/instance.h"

namespace serin::admin {
namespace {

// Replicas report every second. In a longer gap nobody was listening.
constexpr absl::Duration kLongestReportGap = absl::Seconds(2);

}  // namespace

void Liveness::RecordReport(const std::string& replica_id, absl::Time now) {
  const absl::Duration gap = now - last_report_time_;
  if (gap > absl::ZeroDuration() && gap <= kLongestReportGap) listened_ += gap;
  if (gap > kLongestReportGap) listened_at_break_ = listened_;
  last_report_time_ = now;
  replicas_heard_[replica_id] = listened_;
}

void Liveness::RecordHeartbeat(const std::string& key) {
  const auto found = instances_.find(key);
  if (found == instances_.end() || !found->second.replica_id.empty()) return;
  found->second.heard = listened_;
  if (!found->second.healthy) revived_.insert(key);
}

void Liveness::Track(const std::string& key, const InstanceRecord& record) {
  revived_.erase(key);
  if (!record.instance || record.is_persistent()) {
    instances_.erase(key);
    return;
  }
  const auto [found, is_new] = instances_.try_emplace(key);
  Tracked& tracked = found->second;
  tracked.replica_id = record.stream_ref.replica_id;
  tracked.healthy = record.instance->healthy();
  tracked.unhealthy_after = registry::UnhealthyAfter(record.instance->registration());
  tracked.remove_after = registry::RemoveAfter(record.instance->registration());
  if (is_new || tracked.healthy) tracked.heard = listened_;
  if (!tracked.replica_id.empty()) replicas_heard_.try_emplace(tracked.replica_id, listened_);
}

std::vector<Liveness::Transition> Liveness::DueTransitions(bool check_timeouts, size_t at_most) {
  std::vector<Transition> transitions;
  const auto add = [&](const std::string& key, Health health) {
    if (transitions.size() < at_most) transitions.push_back({key, health});
  };
  for (const std::string& key : revived_) add(key, Health::kHealthy);
  if (!check_timeouts) return transitions;

  absl::erase_if(replicas_heard_,
                 [this](const auto& replica) { return listened_ - replica.second > grace_; });
  for (const auto& [key, tracked] : instances_) {
    const absl::Duration silence = listened_ - tracked.heard;
    if (!tracked.replica_id.empty()) {
      if (!replicas_heard_.contains(tracked.replica_id)) add(key, Health::kRemoved);
    } else if (silence > tracked.remove_after) {
      add(key, Health::kRemoved);
    } else if (silence > tracked.unhealthy_after && tracked.healthy) {
      add(key, Health::kUnhealthy);
    }
  }
  return transitions;
}

}  // namespace serin::admin

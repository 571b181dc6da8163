#include "admin-service/rollout/engine/outbound_calls.h"

#include <chrono>
#include <utility>

namespace serin::admin {
namespace {

bool HasEnded(const auto& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

const absl::StatusOr<outbound::Answer>* OutboundCalls::AnswerTo(int stage,
                                                                const std::string& key) const {
  const auto calls = by_stage_.find(stage);
  if (calls == by_stage_.end()) return nullptr;
  const auto call = calls->second.find(key);
  if (call == calls->second.end() || !HasEnded(call->second.answer)) return nullptr;
  return &call->second.answer.get();
}

void OutboundCalls::Keep(int stage, const Requests& wanted) {
  std::map<std::string, PendingCall> before = std::exchange(by_stage_[stage], {});
  for (const auto& [key, request] : wanted) {
    PendingCall& call = by_stage_[stage][key];
    if (const auto kept = before.extract(key)) {
      call = std::move(kept.mapped());
    } else {
      call.answer = std::async(std::launch::async, outbound::Post, request, call.stop.get_token());
    }
  }
  for (auto& [key, call] : before) {
    call.stop.request_stop();
    dropped_.push_back(std::move(call));
  }
  std::erase_if(dropped_, [](const PendingCall& call) { return HasEnded(call.answer); });
}

void OutboundCalls::Clear() {
  for (const auto& [stage, calls] : by_stage_) Keep(stage, {});
}

}  // namespace serin::admin

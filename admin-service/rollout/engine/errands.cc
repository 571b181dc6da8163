#include "admin-service/rollout/engine/errands.h"

#include <chrono>
#include <utility>

namespace serin::admin {
namespace {

bool HasEnded(const auto& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

const absl::StatusOr<outbound::Answer>* Errands::AnswerTo(int stage, const std::string& key) const {
  const auto errands = by_stage_.find(stage);
  if (errands == by_stage_.end()) return nullptr;
  const auto errand = errands->second.find(key);
  if (errand == errands->second.end() || !HasEnded(errand->second.answer)) return nullptr;
  return &errand->second.answer.get();
}

void Errands::Keep(int stage, const Requests& wanted) {
  std::map<std::string, Errand> before = std::exchange(by_stage_[stage], {});
  for (const auto& [key, request] : wanted) {
    Errand& errand = by_stage_[stage][key];
    if (const auto kept = before.extract(key)) {
      errand = std::move(kept.mapped());
    } else {
      errand.answer =
          std::async(std::launch::async, outbound::Post, request, errand.stop.get_token());
    }
  }
  for (auto& [key, errand] : before) {
    errand.stop.request_stop();
    dropped_.push_back(std::move(errand));
  }
  std::erase_if(dropped_, [](const Errand& errand) { return HasEnded(errand.answer); });
}

void Errands::Clear() {
  for (const auto& [stage, errands] : by_stage_) Keep(stage, {});
}

}  // namespace serin::admin

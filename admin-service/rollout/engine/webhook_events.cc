#include "admin-service/rollout/engine/webhook_events.h"

#include <algorithm>

#include "admin-service/core/outbox.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Null for an event that no webhook hears of.
const char* EventTypeOf(const v1::RolloutEvent& event, const v1::Rollout& rollout) {
  if (event.from_watch()) {
    return rollout.last_watch() == v1::Rollout::LAST_WATCH_ALERTED ? "rollout.alert" : nullptr;
  }
  if (!event.stage().empty()) {
    const auto stage =
        std::ranges::find(rollout.stages(), event.stage(), &v1::Rollout::Stage::ref_id);
    const bool asks = stage != rollout.stages().end() && stage->awaits_judgment() &&
                      !stage->has_judgment() && stage->message() == event.message();
    return asks ? "rollout.awaits_judgment" : nullptr;
  }
  switch (event.status()) {
    case v1::Rollout::STATUS_RUNNING:
      return event.message() == "started" ? "rollout.started" : "rollout.resumed";
    case v1::Rollout::STATUS_PAUSED:
      return "rollout.paused";
    case v1::Rollout::STATUS_ROLLING_BACK:
      return "rollout.rolling_back";
    case v1::Rollout::STATUS_SUCCEEDED:
      return "rollout.succeeded";
    case v1::Rollout::STATUS_TERMINAL:
      return "rollout.failed";
    case v1::Rollout::STATUS_CANCELED:
      return "rollout.aborted";
    default:
      return nullptr;
  }
}

}  // namespace

absl::Status EmitWebhookEvents(db::Transaction& tx, const RolloutState& state) {
  for (const v1::RolloutEvent& happened : state.events()) {
    const char* type = EventTypeOf(happened, state.rollout());
    if (type == nullptr) continue;
    v1::Event event;
    event.set_type(type);
    event.set_resource(state.rollout().name());
    event.set_target(state.rollout().target());
    event.set_actor(happened.actor());
    event.set_message(happened.message());
    event.set_emergency(state.stored().emergency());
    RETURN_IF_ERROR(Emit(tx, event));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin

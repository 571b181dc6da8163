#pragma once

#include <array>
#include <cstdint>

#include "absl/status/status.h"

#include "common/db/transaction.h"
#include "serin/v1/webhooks.pb.h"

// The outbox of events for webhooks. An event commits with the change that it reports, and
// WebhookSender sends it afterwards.
namespace serin::admin {

inline constexpr std::array kEventTypes{
    "release.published", "release.rolled_back",     "release.promoted", "request.opened",
    "request.approved",  "request.applied",         "request.reverted", "request.rejected",
    "request.withdrawn", "request.stale",           "request.failed",   "rollout.started",
    "rollout.paused",    "rollout.awaits_judgment", "rollout.resumed",  "rollout.rolling_back",
    "rollout.succeeded", "rollout.failed",          "rollout.aborted",  "rollout.alert"};

// Whether `wanted`, which is a type or a family like `release`, includes events of `type`.
bool MatchesEventType(absl::string_view wanted, absl::string_view type);

// Gives the event its id and time, and queues it for each webhook that wants it.
absl::Status Emit(db::Transaction& tx, v1::Event event);
// Gives the event its id and time, and queues it for one webhook, ignoring that webhook's filters.
absl::Status EmitTo(db::Transaction& tx, int64_t webhook_id, v1::Event event);

}  // namespace serin::admin

#pragma once

#include "absl/status/status.h"

#include "admin-service/rollout/engine/rollout_state.h"
#include "common/db/transaction.h"

namespace serin::admin {

// Sends webhooks the state's new events that concern the whole rollout, or need a person.
absl::Status EmitWebhookEvents(db::Transaction& tx, const RolloutState& state);

}  // namespace serin::admin

#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/policy/action_executor.h"
#include "admin-service/policy/request_store.h"

// A change request's state transitions. The caller locks the request first, and saves it after.
namespace serin::admin {

// Brings an open request's approvals, and whether it is stale, up to date. Writes nothing.
absl::Status Reassess(db::Transaction& tx, RequestRecord& record);

// Locks an open request's basis and reassesses it. Tells the webhooks if it has gone stale.
absl::Status LockAndReassess(db::Transaction& tx, RequestRecord& record);

// Runs the action of a request that has just been reassessed, as its requester. A failure, unless
// IsDatabaseTrouble, changes nothing except that the request may go stale.
absl::StatusOr<ActionResult> Apply(db::Transaction& tx, const ActionExecutor& executor,
                                   RequestRecord& record);

// Applies, fails or reverts the request if its time has come, and otherwise only reassesses it.
absl::Status RunIfDue(db::Transaction& tx, const ActionExecutor& executor, RequestRecord& record);

// Puts the request in a final state, and tells the webhooks. `user` is empty for Serin itself.
absl::Status EndRequest(db::Transaction& tx, RequestRecord& record, v1::ChangeRequest::State state,
                        const std::string& user, const std::string& message);

// Queues the webhook event "request.`what`".
absl::Status EmitRequestEvent(db::Transaction& tx, const RequestRecord& record,
                              absl::string_view what, const std::string& user,
                              const std::string& message);

// "pending", "stale" and so on.
std::string StateInWords(v1::ChangeRequest::State state);

}  // namespace serin::admin

#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/policy/performer.h"
#include "admin-service/policy/request_store.h"

// How a change request gets from one state to the next. The caller holds its lock and saves it.
namespace serin::admin {

// Brings an open request's approvals, and whether it is stale, up to date. Writes nothing.
absl::Status Reassess(db::Transaction& tx, RequestRecord& record);

// The same, telling the webhooks if it has gone stale. What it was made on is then held still.
absl::Status LockAndReassess(db::Transaction& tx, RequestRecord& record);

// Makes the call of a request that has just been reassessed, as its requester. After a failure that
// is no trouble with the database, nothing has changed but that the request may have gone stale.
absl::StatusOr<ActionResult> Apply(db::Transaction& tx, const Performer& executor,
                                   RequestRecord& record);

// Does what the time asks for: applies it, fails it, reverts it, or only reassesses it.
absl::Status RunIfDue(db::Transaction& tx, const Performer& executor, RequestRecord& record);

// Gives it its last state, and tells the webhooks. `user` is empty for Serin itself.
absl::Status EndRequest(db::Transaction& tx, RequestRecord& record, v1::ChangeRequest::State state,
                        const std::string& user, const std::string& message);

// `what` follows "request." in the event's type.
absl::Status EmitRequestEvent(db::Transaction& tx, const RequestRecord& record,
                              absl::string_view what, const std::string& user,
                              const std::string& message);

// "pending", "stale" and so on.
std::string StateInWords(v1::ChangeRequest::State state);

}  // namespace serin::admin

#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

#include "admin-service/fleet/session_store.h"
#include "common/model/resolution/directory.h"
#include "serin/v1/clients.pb.h"

namespace serin::admin {

// A reported client, as branch rules see it.
absl::StatusOr<Client> ClientIn(const v1::Client& who);
absl::StatusOr<std::vector<Client>> ClientsIn(const std::vector<StoredSession>& sessions);

// `expected` is what the client should hold.
using ClientVisitor = absl::FunctionRef<bool(const StoredSession& stored, const Layers& expected,
                                             v1::Client& client)>;

// Calls `visit` for each client of the namespace or branch that is live or left after
// `departed_since`, until it returns false. It goes in the order of the sessions' ids, starting
// after `after_id`. A namespace's clients include those that its first release would reach.
//
// What a client should hold is worked out here, from the database, and not taken from its replica.
// So a release counts as pending from the moment it is committed, before any replica has seen it.
absl::Status VisitClients(db::Transaction& tx, const Namespace& target, absl::Time departed_since,
                          std::string after_id, ClientVisitor visit);

}  // namespace serin::admin

#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

#include "admin-service/catalog/namespaces.h"
#include "serin/v1/clients.pb.h"

namespace serin::admin {

// Shows `visit` each client of the namespace or branch, in the order of their sessions' ids and
// from the one after `after_id`, until it returns false.
//
// What a client should hold is worked out here, from the database, and not taken from its replica.
// So a release counts as pending from the moment it is committed, before any replica has seen it.
absl::Status VisitClients(db::Transaction& tx, const Namespace& target, bool with_departed,
                          std::string after_id,
                          absl::FunctionRef<bool(const std::string& id, v1::Client& client)> visit);

}  // namespace serin::admin

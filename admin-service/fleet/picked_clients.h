#pragma once

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/clients.pb.h"

// Which of a namespace's clients some rules would put on one of its branches.
namespace serin::admin {

absl::StatusOr<v1::CountPickedClientsResponse> CountPicked(
    db::Transaction& tx, const Namespace& branch,
    const google::protobuf::RepeatedPtrField<v1::Rule>& rules);

// Whether the rules name everyone, or several clients are watching and they pick them all.
absl::StatusOr<bool> PicksAllClients(db::Transaction& tx, const Namespace& branch,
                                     const google::protobuf::RepeatedPtrField<v1::Rule>& rules);

}  // namespace serin::admin

#pragma once

#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/base/crypto.h"
#include "serin/v1/branches.pb.h"

namespace serin::admin {

absl::StatusOr<v1::Branch> LoadBranch(db::Transaction& tx, const Namespace& branch);
absl::StatusOr<std::vector<v1::Branch>> LoadActiveBranches(db::Transaction& tx,
                                                           const Namespace& parent);
absl::StatusOr<v1::ListBranchesResponse> ListBranchPage(db::Transaction& tx,
                                                        const Namespace& parent,
                                                        const v1::ListBranchesRequest& request);

// These need the parent's lock, and leave announcing to the caller.
absl::Status InsertBranch(Write& write, const Namespace& parent, const Id& id, bool unnamed,
                          const std::string& salt = crypto::RandomBytes(crypto::kSaltBytes));
absl::Status SaveRules(Write& write, const Namespace& branch,
                       const google::protobuf::RepeatedPtrField<v1::Rule>& rules);
absl::Status EndBranch(Write& write, const Namespace& branch, v1::Branch::State state);
// `holder` is a rollout or a workload.
absl::Status HoldBranch(Write& write, const Namespace& branch, const ResourceName& holder);

// Ends its hold on its branch, if it has one.
absl::Status LetGoOfBranch(db::Transaction& tx, const ResourceName& holder);

// What places its clients in a percentage.
absl::StatusOr<std::string> SaltOf(db::Transaction& tx, const Namespace& branch);

}  // namespace serin::admin

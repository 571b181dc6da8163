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

// A change to a branch needs its parent's lock, and the caller has to announce it.
absl::Status InsertBranch(Write& write, const Namespace& parent, const Id& id, bool unnamed,
                          const std::string& salt = crypto::RandomBytes(crypto::kSaltBytes));
absl::Status SaveRules(Write& write, const Namespace& branch,
                       const google::protobuf::RepeatedPtrField<v1::Rule>& rules);
absl::Status EndBranch(Write& write, const Namespace& branch, v1::Branch::State state);
// Reserves the branch for `holder`, a rollout or a workload, so that nothing else can change it.
absl::Status HoldBranch(Write& write, const Namespace& branch, const ResourceName& holder);

// Does nothing if `holder` holds no branch.
absl::Status EndBranchHold(db::Transaction& tx, const ResourceName& holder);

// The file whose gradual publish a branch was made for. Empty for any other branch.
absl::Status SavePublishedFile(Write& write, const Namespace& branch, const Entry& file);
absl::StatusOr<Content> LoadPublishedFile(db::Transaction& tx, const Namespace& branch);

// The salt of the hash that decides which clients a percentage rule picks.
absl::StatusOr<std::string> SaltOf(db::Transaction& tx, const Namespace& branch);

}  // namespace serin::admin

#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "admin-service/verdict/member.h"
#include "serin/internal/v1/rollouts.pb.h"

// Between a rollout's shares, which are by count, and its branch's rules. The rules keep the hash,
// which places the clients that arrive, and name only the exceptions to it. So they stay small at
// any size of fleet.
namespace serin::admin {

std::vector<double> PercentsOf(const internal::v1::WatchMemory& watch);

// Sets each member's `share`, `hash` and `named`.
absl::Status PlaceInShares(const internal::v1::WatchMemory& watch, const std::string& salt,
                           std::vector<verdict::Member>& members);

// The rules that give the change to `picked`, and to no other of the members that are alive or have
// been taken off it.
google::protobuf::RepeatedPtrField<v1::Rule> RulesFor(
    const internal::v1::WatchMemory& watch, const std::vector<verdict::Member>& members,
    const std::vector<const verdict::Member*>& picked);

}  // namespace serin::admin

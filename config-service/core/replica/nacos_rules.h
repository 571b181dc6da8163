#pragma once

#include <string>

#include "absl/container/flat_hash_map.h"

#include "common/model/nacos/bindings.h"
#include "common/model/nacos/users.h"

namespace serin::config {

// The Nacos user that a client claims to be. Empty if it claims none.
struct NacosClaim {
  std::string user;
  std::string proof;
  // Nacos itself has signed them in, which counts for a user that a migration brought.
  bool is_inherited = false;
};

// An environment's bindings and users for Nacos's clients.
struct NacosRules {
  // Each is null if there is none.
  const nacos::StoredUser* Find(absl::string_view user) const {
    const auto found = users.find(user);
    return found == users.end() ? nullptr : &found->second;
  }
  const v1::NacosUser* Proven(const NacosClaim& claim) const {
    const nacos::StoredUser* stored = Find(claim.user);
    if (stored == nullptr) return nullptr;
    const bool is_proven = claim.is_inherited ? !stored->bcrypt_setting().empty()
                                              : nacos::IsRightProof(*stored, claim.proof);
    return is_proven ? &stored->user() : nullptr;
  }
  const v1::NacosUser* Anonymous() const {
    const nacos::StoredUser* stored = Find(nacos::kAnonymous);
    return stored == nullptr ? nullptr : &stored->user();
  }

  nacos::Bindings bindings;
  absl::flat_hash_map<std::string, nacos::StoredUser> users;
};

// A Topic's `ns` for a change to a user, or to the binding of a tenant or a group. That of a
// config's binding is its key. Neither can be a namespace's id.
inline constexpr const char* kNacosRulesTopic = "nacos\trules";

}  // namespace serin::config

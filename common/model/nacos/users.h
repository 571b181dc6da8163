#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/nacos/names.h"
#include "serin/internal/v1/nacos.pb.h"

// Nacos users: the one rule for what their permissions allow, and how their passwords are checked.
namespace serin::nacos {

using StoredUser = internal::v1::NacosEntry::User;

// The user whose permissions every client has that has not signed in.
inline constexpr absl::string_view kAnonymous = "*";

enum class Action : uint8_t { kRead, kWrite };

// The only validator of a user. Returns it with each resource in its one spelling.
absl::StatusOr<v1::NacosUser> CheckedUser(const v1::NacosUser& user);

// What stands for the user in the audit trail and in the list of clients: `nacos:ada`. No Serin
// user and no access key can have such a name.
std::string LabelOfUser(absl::string_view user);

// The one group whose configs a resource covers. Empty if it has a `*`, or is only for services.
std::string GroupOfConfigsIn(absl::string_view resource);

// A `*` in a permission's group must not open the apps that Serin had before. So it counts only if
// `group_is_from_nacos`: the group is bound or, for a write, has no app yet.
bool MayUseConfig(const v1::NacosUser& user, Action action, const ConfigName& name,
                  bool group_is_from_nacos);
// `name` is a service's or, to list services, has only a tenant and a group.
bool MayUseService(const v1::NacosUser& user, Action action, const ResourceName& name);

// Both keep the digest of the password's proof, and not the proof.
void SetRandomPassword(StoredUser& user, absl::string_view password);
absl::Status SetBcryptHash(StoredUser& user, absl::string_view hash);

// What `password` would prove for the user. For a bcrypt hash it takes tens of milliseconds.
std::string ProofOf(const StoredUser& user, const std::string& password);
bool IsRightProof(const StoredUser& user, absl::string_view proof);

}  // namespace serin::nacos

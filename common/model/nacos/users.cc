#include "common/model/nacos/users.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/nacos/wildcard.h"

namespace serin::nacos {
namespace {

// A resource's parts. A group may have colons, so it ends where the kind of resource begins.
struct Pattern {
  static std::optional<Pattern> Of(absl::string_view resource) {
    const size_t first = resource.find(':');
    if (first == absl::string_view::npos) return std::nullopt;
    const absl::string_view rest = resource.substr(first + 1);
    size_t second = std::min({rest.find(":config/"), rest.find(":naming/"), rest.find(":*/")});
    if (second == absl::string_view::npos && absl::EndsWith(rest, ":*")) second = rest.size() - 2;
    if (second == absl::string_view::npos || second == 0) return std::nullopt;
    return Pattern{first == 0 ? kPublicTenant : resource.substr(0, first), rest.substr(0, second),
                   rest.substr(second + 1)};
  }

  absl::string_view tenant;
  absl::string_view group;
  // `config/DATAID`, `naming/SERVICE` or `*`.
  absl::string_view thing;
};

bool Permits(const v1::NacosUser& user, Action action, const Pattern& asked,
             bool wildcard_groups_count) {
  return std::ranges::any_of(user.permissions(), [&](const v1::NacosUser::Permission& permission) {
    if (!(action == Action::kRead ? permission.read() : permission.write())) return false;
    const std::optional<Pattern> pattern = Pattern::Of(permission.resource());
    return pattern && (wildcard_groups_count || pattern->group == asked.group) &&
           MatchesWildcard(pattern->tenant, asked.tenant) &&
           MatchesWildcard(pattern->group, asked.group) &&
           MatchesWildcard(pattern->thing, asked.thing);
  });
}

}  // namespace

absl::StatusOr<v1::NacosUser> CheckedUser(const v1::NacosUser& user) {
  constexpr size_t kMostPermissions = 1000;
  constexpr size_t kLongestResource = 1024;
  RETURN_IF_ERROR(limits::CheckLength("a Nacos user's name", user.user(), limits::kTermBytes));
  if (user.user().empty() || std::ranges::any_of(user.user(), absl::ascii_iscntrl))
    return Error(reasons::kInvalidName, Quote(user.user()), " is not a valid Nacos user's name");
  RETURN_IF_ERROR(
      limits::CheckCount("permissions of a Nacos user", user.permissions_size(), kMostPermissions));

  v1::NacosUser checked = user;
  checked.DiscardUnknownFields();
  for (v1::NacosUser::Permission& permission : *checked.mutable_permissions()) {
    RETURN_IF_ERROR(limits::CheckLength("a resource", permission.resource(), kLongestResource));
    const std::optional<Pattern> pattern = Pattern::Of(permission.resource());
    if (!pattern || (!permission.read() && !permission.write())) {
      return Error(reasons::kInvalidField, Quote(permission.resource()),
                   " is not a permission: give read or write on TENANT:GROUP:config/DATAID, ",
                   "TENANT:GROUP:naming/SERVICE or TENANT:GROUP:*");
    }
    permission.set_resource(
        absl::StrCat(pattern->tenant, ":", pattern->group, ":", pattern->thing));
  }
  return checked;
}

std::string LabelOfUser(absl::string_view user) { return absl::StrCat("nacos:", user); }

std::string GroupOfConfigsIn(absl::string_view resource) {
  const std::optional<Pattern> pattern = Pattern::Of(resource);
  const bool has_one = pattern && !absl::StartsWith(pattern->thing, "naming/") &&
                       !absl::StrContains(pattern->group, '*');
  return has_one ? std::string(pattern->group) : "";
}

bool MayUseConfig(const v1::NacosUser& user, Action action, const ConfigName& name,
                  bool group_is_from_nacos) {
  return Permits(user, action, {name.tenant, name.group, "config/" + name.data_id},
                 group_is_from_nacos);
}

bool MayUseService(const v1::NacosUser& user, Action action, const ResourceName& name) {
  return Permits(user, action,
                 {name.tenant.str(), name.group.str(), "naming/" + name.service.str()},
                 /*wildcard_groups_count=*/true);
}

void SetRandomPassword(StoredUser& user, absl::string_view password) {
  user.clear_bcrypt_setting();
  user.set_proof_sha256(crypto::Sha256(password));
}

absl::Status SetBcryptHash(StoredUser& user, absl::string_view hash) {
  // `$2a$10$`, 22 characters of salt and 31 of digest.
  constexpr size_t kHashSize = 60;
  constexpr size_t kSettingSize = 29;
  constexpr int kLowestCost = 4;
  // About a second for each try.
  constexpr int kHighestCost = 14;
  const std::vector<absl::string_view> parts = absl::StrSplit(hash, '$');
  int cost = 0;
  if (hash.size() != kHashSize || parts.size() != 4 || !parts[0].empty() ||
      (parts[1] != "2a" && parts[1] != "2b" && parts[1] != "2y") || parts[2].size() != 2 ||
      !absl::SimpleAtoi(parts[2], &cost) || cost < kLowestCost || cost > kHighestCost) {
    return Error(reasons::kInvalidField, "the password is not a bcrypt hash with a cost from ",
                 kLowestCost, " to ", kHighestCost);
  }
  user.set_bcrypt_setting(std::string(hash.substr(0, kSettingSize)));
  user.set_proof_sha256(crypto::Sha256(hash));
  return absl::OkStatus();
}

std::string ProofOf(const StoredUser& user, const std::string& password) {
  if (user.bcrypt_setting().empty()) return password;
  return crypto::Bcrypt(password, user.bcrypt_setting());
}

bool IsRightProof(const StoredUser& user, absl::string_view proof) {
  return crypto::SecretsEqual(crypto::Sha256(proof), user.proof_sha256());
}

}  // namespace serin::nacos

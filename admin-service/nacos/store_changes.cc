#include "absl/strings/str_cat.h"

#include "admin-service/core/lookup.h"
#include "admin-service/nacos/describe.h"
#include "admin-service/nacos/store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/nacos/entries.h"

namespace serin::admin {
namespace {

internal::v1::NacosEntry EntryOfBinding(const v1::NacosBinding& binding) {
  internal::v1::NacosEntry entry;
  *entry.mutable_binding() = binding;
  return entry;
}

}  // namespace

absl::Status NacosStore::Save(Write& write, const std::string& key,
                              const std::optional<internal::v1::NacosEntry>& entry) const {
  constexpr absl::string_view kSql = R"sql(
      INSERT INTO nacos_entries (environment_id, key, data, claim, app_key, group_key, only_config)
      VALUES ($1, $2, $3, nullif($4, ''), nullif($5, ''), nullif($6, ''), $7)
      ON CONFLICT (environment_id, key) DO UPDATE
      SET data = excluded.data, claim = excluded.claim, app_key = excluded.app_key,
        only_config = excluded.only_config)sql";
  if (!entry) {
    write.Announce(env_.name, env_.id, {changelog::kNacos, key});
    return write.tx().Execute("DELETE FROM nacos_entries WHERE environment_id = $1 AND key = $2",
                              {env_.id, key});
  }
  const std::string data = entry->SerializeAsString();
  const v1::NacosBinding& binding = entry->binding();
  const std::string& group = binding.source().group();
  write.Announce(env_.name, env_.id, {changelog::kNacos, key, data});
  return write.tx().Execute(
      kSql, {env_.id, key, db::Bytes{data}, entry->has_binding() ? nacos::ClaimOf(binding) : "",
             Id(binding.app()).key(), group.empty() ? "" : nacos::KeyOfGroup(group),
             binding.only_config()});
}

void NacosStore::Declare(Write& write, std::string summary, std::string detail,
                         std::string advice) const {
  write.Affects({.kind = Effect::Kind::kAccess,
                 .target = env_.name,
                 .summary = std::move(summary),
                 .detail = std::move(detail),
                 .advice = std::move(advice),
                 .subjects = {env_.name}});
}

absl::Status NacosStore::PutBinding(Write& write, const v1::NacosBinding& binding) const {
  ASSIGN_OR_RETURN(const auto old, FindBinding(write.tx(), binding.source()));
  if (old && old->SerializeAsString() == binding.SerializeAsString()) return absl::OkStatus();
  Declare(write,
          absl::StrCat("bind ", DescribeSource(binding.source()), " to ", DescribeTarget(binding)),
          old ? "It is now bound to " + DescribeTarget(*old) : "");
  return Save(write, nacos::KeyOfSource(binding.source()), EntryOfBinding(binding));
}

absl::Status NacosStore::RemoveBinding(Write& write, const v1::NacosName& source) const {
  ASSIGN_OR_RETURN(const auto old, FindBinding(write.tx(), source));
  if (!old) {
    return Error(reasons::kNotFound, DescribeSource(source), " is not bound in ",
                 env_.name.env.str());
  }
  Declare(write, absl::StrCat("unbind ", DescribeSource(source), " from ", DescribeTarget(*old)),
          "");
  return Save(write, nacos::KeyOfSource(source), std::nullopt);
}

absl::Status NacosStore::PutUser(Write& write, const nacos::StoredUser& user) const {
  const std::string& name = user.user().user();
  ASSIGN_OR_RETURN(const auto old, FindUser(write.tx(), name));
  if (old && old->SerializeAsString() == user.SerializeAsString()) return absl::OkStatus();
  const std::string permissions = DescribePermissions(user.user());
  if (old) {
    Declare(write, "change Nacos user " + Quote(name),
            absl::StrCat("# Now\n", DescribePermissions(old->user()), "# Then\n", permissions),
            "a user whose password has leaked can be deleted at once");
  } else if (permissions.empty()) {
    write.Exempt(Exemption::kUnseen, env_.name);
  } else {
    Declare(write, "add Nacos user " + Quote(name), permissions,
            "create the user with no permissions, and then ask to update it");
  }
  internal::v1::NacosEntry entry;
  *entry.mutable_user() = user;
  return Save(write, nacos::KeyOfUser(name), entry);
}

absl::Status NacosStore::RemoveUser(Write& write, const std::string& user) const {
  RETURN_IF_ERROR(GetUser(write.tx(), user).status());
  write.Exempt(Exemption::kRevokeKey, env_.name);
  return Save(write, nacos::KeyOfUser(user), std::nullopt);
}

absl::Status NacosStore::UnbindApp(Write& write, const Id& app) const {
  constexpr absl::string_view kSql = R"sql(
      SELECT key, data, CASE WHEN key = group_key THEN EXISTS (
        SELECT FROM nacos_entries other
        WHERE other.environment_id = $1 AND other.group_key = b.key AND other.app_key <> $2)
      END AS is_split_group
      FROM nacos_entries b WHERE environment_id = $1 AND app_key = $2)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {env_.id, app.key()}));
  for (const db::Row& row : rows) {
    // The removal of each release that the app had is declared by itself.
    write.Exempt(Exemption::kUnseen, env_.name);
    std::optional<internal::v1::NacosEntry> entry;
    if (row.Bool("is_split_group")) {
      // It stays bound, or users with a `*` for the group would lose its configs in other apps.
      ASSIGN_OR_RETURN(entry, row.Parse<internal::v1::NacosEntry>("data"));
      v1::NacosBinding& binding = *entry->mutable_binding();
      binding.set_app(nacos::DistinctApp(binding.source().group()).str());
    }
    RETURN_IF_ERROR(Save(write, row.Text("key"), entry));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin

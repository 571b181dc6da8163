#include "admin-service/operations/restores/nacos_entries.h"

#include "absl/strings/match.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/nacos/describe.h"
#include "admin-service/nacos/store.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/model/nacos/entries.h"

namespace serin::admin::restores {
namespace {

using internal::v1::NacosEntry;

bool IsKeyOfNacosUser(const std::string& key) {
  return absl::StartsWith(key, nacos::KeyOfUser(""));
}

absl::StatusOr<std::optional<NacosEntry>> NacosEntryIn(const internal::v1::Snapshot& lost) {
  const changelog::Entry entry = changelog::FromSnapshot(lost.entries(0));
  if (!entry.data) return std::nullopt;
  return changelog::DataOf<NacosEntry>(entry);
}

std::string NameOfNacosEntry(const NacosEntry& entry) {
  return entry.has_user() ? "Nacos user " + Quote(entry.user().user().user())
                          : "the binding of " + DescribeSource(entry.binding().source());
}

}  // namespace

absl::Status CheckNacosEntry(const changelog::Entry& entry) {
  if (!entry.data) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto data, changelog::DataOf<NacosEntry>(entry));
  std::string key;
  if (data.has_user()) {
    ASSIGN_OR_RETURN(const v1::NacosUser user, nacos::CheckedUser(data.user().user()));
    key = nacos::KeyOfUser(user.user());
  } else {
    ASSIGN_OR_RETURN(const v1::NacosBinding binding, nacos::CheckedBinding(data.binding()));
    key = nacos::KeyOfSource(binding.source());
  }
  return key == entry.key ? absl::OkStatus() : changelog::Damaged(entry);
}

absl::Status EnforceNacosDeletion(db::Transaction& tx, const EnvironmentRecord& env,
                                  const std::string& key) {
  constexpr absl::string_view kSql = R"sql(
    SELECT FROM change_log
    WHERE environment_id = $1 AND entry_group = $2 AND key = $3 AND data IS NULL AND revision > (
      SELECT min(start_revision) FROM epochs
      WHERE environment_id = $1 AND epoch IN (SELECT epochs_since_restore($1))))sql";
  if (!IsKeyOfNacosUser(key)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool was_deleted,
                   ReturnsAnyRow(tx, kSql, {env.id, changelog::kNacos, key}));
  if (!was_deleted) return absl::OkStatus();
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Find(tx, env.name));
  return KeepInOwnWrite(tx, Actor{}, env.name, [&](Write& keeping, Catalog&) {
    return store.Save(keeping, key, std::nullopt);
  });
}

absl::StatusOr<std::string> DescribeNacosDifference(db::Transaction& tx,
                                                    const Difference& difference) {
  ASSIGN_OR_RETURN(const auto lost,
                   FindLost(tx, difference.environment_id, difference.group, difference.key));
  if (!lost) return "";
  ASSIGN_OR_RETURN(const std::optional<NacosEntry> served, NacosEntryIn(*lost));
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Find(tx, difference.name));
  ASSIGN_OR_RETURN(const std::optional<NacosEntry> stored, store.FindEntry(tx, difference.key));
  if (!served) return stored ? NameOfNacosEntry(*stored) + " has been deleted" : "";
  const std::string name = NameOfNacosEntry(*served);
  if (!stored) return "only replicas have " + name;
  if (served->has_binding()) {
    return absl::StrCat(name, " is to ", DescribeTarget(served->binding()), " at replicas, and to ",
                        DescribeTarget(stored->binding()), " in the database");
  }
  const bool has_same_password = served->user().proof_sha256() == stored->user().proof_sha256();
  return name + (has_same_password ? " has other permissions" : " has another password");
}

absl::Status SettleNacosEntry(Write& write, const Difference& difference, bool keeps,
                              std::vector<std::string>& warnings) {
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Find(tx, difference.name));
  ASSIGN_OR_RETURN(std::optional<NacosEntry> stored, store.FindEntry(tx, difference.key));
  if (!keeps && !(stored && stored->has_user())) return store.Save(write, difference.key, stored);

  ASSIGN_OR_RETURN(const auto lost,
                   FindLost(tx, difference.environment_id, difference.group, difference.key));
  if (!lost) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::optional<NacosEntry> served, NacosEntryIn(*lost));
  if (keeps) return store.Save(write, difference.key, served);

  if (!served) {
    warnings.push_back(NameOfNacosEntry(*stored) + " was deleted after the backup, and stays so");
  } else {
    if (served->user().proof_sha256() != stored->user().proof_sha256()) {
      warnings.push_back(NameOfNacosEntry(*stored) +
                         " keeps the password that it got after the backup");
    }
    *served->mutable_user()->mutable_user() = stored->user().user();
  }
  return store.Save(write, difference.key, served);
}

}  // namespace serin::admin::restores

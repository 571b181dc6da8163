#include "admin-service/operations/restores/returned_entries.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/catalog/master_key.h"
#include "admin-service/operations/restores/nacos_entries.h"
#include "admin-service/secrets/access_key_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/secrets/key_file.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin::restores {
namespace {

using internal::v1::Snapshot;

// Checks that a namespace's entry comes with all that it refers to, and returns its name as
// spelled.
absl::StatusOr<ResourceName> CheckNamespace(const ResourceName& name, const Snapshot& content) {
  const changelog::Entry entry = changelog::FromSnapshot(content.entries(0));
  if (!entry.data) return name;
  RETURN_IF_ERROR(changelog::DecodeReleases(changelog::ReleasesIn(content), {entry}).status());
  ASSIGN_OR_RETURN(const auto served, changelog::DataOf<internal::v1::ServedNamespace>(entry));
  ASSIGN_OR_RETURN(ResourceName spelled, ResourceName::Parse(served.name()));
  if (spelled != name) return Error(reasons::kInvalidField, "the entry is of another namespace");
  return spelled;
}

absl::StatusOr<ResourceName> CheckContent(db::Transaction& tx, const EnvironmentRecord& env,
                                          const Snapshot& content) {
  ASSIGN_OR_RETURN(ResourceName name, NameOfEntry(env, content.entries(0)));
  const changelog::Entry entry = changelog::FromSnapshot(content.entries(0));
  if (entry.group == changelog::kReleases) return CheckNamespace(name, content);
  if (entry.group == changelog::kAccessKeys) {
    ASSIGN_OR_RETURN(const auto listed, changelog::DataOf<internal::v1::AccessKeys>(entry));
    const auto has_secret = [&content](const auto& key) {
      return content.access_keys().contains(key.id());
    };
    if (!std::ranges::all_of(listed.keys(), has_secret)) return changelog::Damaged(entry);
  }
  if (entry.group == changelog::kNacos) RETURN_IF_ERROR(CheckNacosEntry(entry));
  if (entry.group != changelog::kPublicNamespaces) return name;
  if (!entry.data) {
    const auto definition = FindPublicDefinition(tx, Id(entry.key));
    return definition.ok() ? definition->name : name;
  }
  ASSIGN_OR_RETURN(const Id owner, changelog::DecodePublicOwner(entry));
  return ResourceName::Parse(ResourceName{.app = owner, .ns = Id(entry.key)}.str(),
                             {NameKind::kNamespaceDefinition});
}

// A key may have been revoked before the replicas that still take it were heard.
absl::Status EnforceRevocations(db::Transaction& tx, const ResourceName& name,
                                const Snapshot& content) {
  const absl::StatusOr<AppAccessKeys> app_keys = AppAccessKeys::Find(tx, name);
  if (absl::IsNotFound(app_keys.status())) return absl::OkStatus();
  RETURN_IF_ERROR(app_keys.status());
  for (const auto& [id, secret] : content.access_keys()) {
    ASSIGN_OR_RETURN(const bool was_revoked, app_keys->WasRevoked(tx, Id(id)));
    if (!was_revoked) continue;
    return KeepInOwnWrite(tx, Actor{}, name,
                          [&](Write& keeping, Catalog&) { return app_keys->KeepLost(keeping); });
  }
  return absl::OkStatus();
}

// Several replicas may hand over the same releases at once.
absl::StatusOr<Snapshot> WithEarlierParts(Snapshot content, const db::Row& row) {
  if (row.IsNull("seal_key")) return content;
  ASSIGN_OR_RETURN(const std::string bytes,
                   secrets::Unseal(row, "content", content.entries(0).key()));
  Snapshot earlier;
  if (!earlier.ParseFromString(bytes)) return content;
  for (Snapshot::Release& release : *earlier.mutable_releases()) {
    if (std::ranges::count(content.releases(), release.uid(), &Snapshot::Release::uid) == 0)
      *content.add_releases() = std::move(release);
  }
  return content;
}

}  // namespace

absl::StatusOr<EnvironmentRecord> ReportersEnvironment(db::Transaction& tx,
                                                       const std::string& text) {
  ASSIGN_OR_RETURN(const Id env, Id::Parse(IdKind::kEnvironment, text));
  return FindEnvironment(tx, {.env = env});
}

absl::StatusOr<ResourceName> NameOfEntry(const EnvironmentRecord& env,
                                         const Snapshot::Entry& entry) {
  ResourceName name = env.name;
  if (entry.group() == changelog::kAccessKeys) {
    name.app = Id(entry.key());
  } else if (entry.group() == changelog::kReleases) {
    std::vector<std::string> parts = absl::StrSplit(entry.key(), '/');
    parts.resize(3);
    name = {Id(parts[0]), name.env, Id(parts[1]), Id(parts[2])};
    return ResourceName::Parse(name.str(), {NameKind::kNamespace});
  } else if (entry.group() == changelog::kNacos) {
    if (absl::StrContains(entry.key(), '\0'))
      return Error(reasons::kInvalidField, "the entry's key has a NUL");
  } else if (entry.group() != changelog::kSettings &&
             entry.group() != changelog::kPublicNamespaces) {
    return Error(reasons::kInvalidField, "the entry is of an unknown group");
  }
  return ResourceName::Parse(name.str());
}

absl::StatusOr<google::protobuf::Empty> StoreLostEntry(
    InternalWrite& write, const internal::v1::ReturnLostEntryRequest& request) {
  constexpr absl::string_view kLockParts = R"sql(
    SELECT content, seal_key FROM restore_differences
    WHERE environment_id = $1 AND entry_group = $2 AND key = $3 AND revision = $4 AND epoch = $5
      AND NOT has_content
    FOR UPDATE)sql";
  constexpr absl::string_view kSave = R"sql(
    UPDATE restore_differences SET has_content = $4, content = $5, seal_key = $6, name = $7
    WHERE environment_id = $1 AND entry_group = $2 AND key = $3)sql";
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const EnvironmentRecord env, ReportersEnvironment(tx, request.environment()));
  if (request.content().entries_size() != 1) return Error(reasons::kInvalidField, "give one entry");
  const Snapshot::Entry& entry = request.content().entries(0);
  ASSIGN_OR_RETURN(ResourceName name, NameOfEntry(env, entry));
  ASSIGN_OR_RETURN(const std::string key_id, LockMasterKey(tx));
  ASSIGN_OR_RETURN(const db::Rows wanted, tx.Query(kLockParts, {env.id, entry.group(), entry.key(),
                                                                entry.revision(), entry.epoch()}));
  if (wanted.empty()) return google::protobuf::Empty();
  ASSIGN_OR_RETURN(const Snapshot content, WithEarlierParts(request.content(), wanted.front()));
  if (!request.more_follows()) {
    ASSIGN_OR_RETURN(name, CheckContent(tx, env, content));
  }
  ASSIGN_OR_RETURN(const std::string sealed,
                   secrets::Seal(key_id, entry.key(), content.SerializeAsString()));
  RETURN_IF_ERROR(tx.Execute(kSave, {env.id, entry.group(), entry.key(), !request.more_follows(),
                                     db::Bytes{sealed}, key_id, name.str()}));
  if (entry.group() == changelog::kAccessKeys)
    RETURN_IF_ERROR(EnforceRevocations(tx, name, content));
  if (entry.group() == changelog::kNacos)
    RETURN_IF_ERROR(EnforceNacosDeletion(tx, env, entry.key()));
  return google::protobuf::Empty();
}

}  // namespace serin::admin::restores

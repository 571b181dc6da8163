#include <set>
#include <tuple>

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/operations/restores/handlers.h"
#include "admin-service/operations/restores/keep_namespace.h"
#include "admin-service/operations/restores/nacos_entries.h"
#include "admin-service/operations/restores/pause.h"
#include "admin-service/secrets/access_key_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"

namespace serin::admin::restores {
namespace {

// Announces what the database has for the entry, under a revision that outranks what replicas hold.
absl::Status AnnounceStored(Write& write, const Difference& difference) {
  db::Transaction& tx = write.tx();
  changelog::Entry entry{difference.group, difference.key};
  if (difference.group == changelog::kReleases) {
    ASSIGN_OR_RETURN(const auto ns, IfAny(LockNamespace(write, difference.name)));
    if (ns) return Announce(write, *ns).status();
  } else if (difference.group == changelog::kAccessKeys) {
    ASSIGN_OR_RETURN(const auto app_keys, IfAny(AppAccessKeys::Find(tx, difference.name)));
    if (app_keys) return app_keys->Announce(write).status();
  } else if (difference.group == changelog::kSettings) {
    ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, difference.name));
    AnnounceSettings(write, env.name, env.id, env.resource);
    return absl::OkStatus();
  } else {
    ASSIGN_OR_RETURN(const auto definition, IfAny(FindPublicDefinition(tx, Id(difference.key))));
    if (definition) {
      internal::v1::PublicNamespace data;
      data.set_owner_app(definition->name.app.str());
      entry.data = data.SerializeAsString();
    }
  }
  write.Announce(difference.name, difference.environment_id, std::move(entry));
  return absl::OkStatus();
}

// Empty unless it is about a namespace or its being public.
Id NamespaceOf(const Difference& difference) {
  if (difference.group == changelog::kPublicNamespaces) return Id(difference.key);
  return difference.group == changelog::kReleases ? difference.name.ns : Id();
}

// Brings into the database what replicas serve.
class KeepResolution {
 public:
  KeepResolution(Write& write, Catalog catalog, std::vector<std::string>& warnings)
      : write_(write), catalog_(catalog), warnings_(warnings) {}

  // Where replicas have a public namespace, removes every other definition of its name, since
  // those had to go before it could be made. Returns whether there was one.
  absl::StatusOr<bool> RemoveConflictingDefinitions(const Difference& difference) {
    constexpr absl::string_view kConflicting = R"sql(
      SELECT a.name AS app, EXISTS (
        SELECT FROM change_log l WHERE entry_group = 'releases' AND data IS NOT NULL
          AND split_part(key, '/', 1) = a.name_key AND split_part(key, '/', 3) = $1
          AND NOT EXISTS (SELECT FROM restore_differences WHERE environment_id = l.environment_id
                            AND entry_group = l.entry_group AND key = l.key)) AS is_served
      FROM namespace_definitions d JOIN apps a ON a.id = d.app_id
      WHERE d.name_key = $1 AND NOT (d.is_public AND a.name_key = $2))sql";
    const Id ns = NamespaceOf(difference);
    if (ns.empty()) return false;
    ASSIGN_OR_RETURN(const Id owner, LostOwnerOf(difference.environment_id, ns));
    if (owner.empty()) return false;
    ASSIGN_OR_RETURN(const db::Rows conflicting, tx().Query(kConflicting, {ns.key(), owner.key()}));
    for (const db::Row& row : conflicting) {
      ASSIGN_OR_RETURN(const DefinitionRecord definition,
                       FindDefinition(tx(), {.app = Id(row.Text("app")), .ns = ns}));
      if (row.Bool("is_served")) {
        return Error(reasons::kInUse, Describe(definition.name),
                     " has releases that clients get, and replicas have a public namespace of ",
                     owner.str(), " by that name; delete the former, or accept the restore for ",
                     owner.str());
      }
      warnings_.push_back(absl::StrCat(
          Describe(definition.name),
          " was replaced after the backup, so it is deleted again, in every environment"));
      RETURN_IF_ERROR(catalog_.Remove(definition, {.force = true, .guard = RemovalGuard()}));
    }
    if (!conflicting.empty()) RETURN_IF_ERROR(KeepPublic(difference.environment_id, ns));
    return !conflicting.empty();
  }

  // Called for all differences first, since a namespace may share its secrets with any of the apps.
  absl::Status AddAppOf(const Difference& difference) {
    ASSIGN_OR_RETURN(const auto lost,
                     FindLost(tx(), difference.environment_id, difference.group, difference.key));
    if (!lost || !lost->entries(0).has_data() || difference.name.app.empty())
      return absl::OkStatus();
    return EnsureApp(difference.name);
  }

  absl::Status Keep(const Difference& difference) {
    if (difference.group == changelog::kReleases) return KeepReleases(difference);
    if (difference.group == changelog::kAccessKeys) {
      ASSIGN_OR_RETURN(const auto app_keys, IfAny(AppAccessKeys::Find(tx(), difference.name)));
      if (app_keys) return app_keys->KeepLost(write_);
    } else if (difference.group == changelog::kSettings) {
      RETURN_IF_ERROR(KeepSettings(difference));
    } else {
      RETURN_IF_ERROR(KeepPublic(difference.environment_id, Id(difference.key)));
    }
    return AnnounceStored(write_, difference);
  }

 private:
  db::Transaction& tx() { return write_.tx(); }

  absl::Status EnsureApp(const ResourceName& name) {
    ASSIGN_OR_RETURN(const auto app, IfAny(FindApp(tx(), name)));
    if (app) return absl::OkStatus();
    warnings_.push_back(
        absl::StrCat("app ", name.app.str(), " was made after the backup; grant its roles again"));
    return catalog_.AddApp(name.app, {}).status();
  }

  absl::Status KeepSettings(const Difference& difference) {
    ASSIGN_OR_RETURN(const auto lost,
                     FindLost(tx(), difference.environment_id, difference.group, difference.key));
    if (!lost) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto settings, changelog::DataOf<internal::v1::EnvironmentSettings>(
                                              changelog::FromSnapshot(lost->entries(0))));
    ASSIGN_OR_RETURN(EnvironmentRecord env, FindEnvironment(tx(), difference.name));
    env.resource.set_require_access_key(settings.require_access_key());
    return catalog_.Save(env).status();
  }

  // Empty unless replicas have `ns` as a public namespace and the database has lost that.
  absl::StatusOr<Id> LostOwnerOf(int64_t environment_id, const Id& ns) {
    ASSIGN_OR_RETURN(const auto lost,
                     FindLost(tx(), environment_id, changelog::kPublicNamespaces, ns.key()));
    return lost ? changelog::DecodePublicOwner(changelog::FromSnapshot(lost->entries(0))) : Id();
  }

  // A definition that replicas no longer have stays, with nothing published.
  absl::Status KeepPublic(int64_t environment_id, const Id& ns) {
    ASSIGN_OR_RETURN(const Id owner, LostOwnerOf(environment_id, ns));
    ASSIGN_OR_RETURN(const auto stored, IfAny(FindPublicDefinition(tx(), ns)));
    if (owner.empty() || stored) return absl::OkStatus();
    RETURN_IF_ERROR(EnsureApp({.app = owner}));
    v1::NamespaceDefinition fields;
    fields.set_is_public(true);
    return catalog_.AddDefinition({.app = owner, .ns = ns}, fields).status();
  }

  absl::StatusOr<Namespace> EnsureNamespace(const Difference& difference) {
    const ResourceName& name = difference.name;
    ASSIGN_OR_RETURN(const auto cluster, IfAny(FindCluster(tx(), name)));
    if (!cluster)
      RETURN_IF_ERROR(catalog_.AddCluster({name.app, name.env, name.cluster}, {}).status());
    RETURN_IF_ERROR(KeepPublic(difference.environment_id, name.ns));
    ASSIGN_OR_RETURN(const auto ns, IfAny(FindNamespace(tx(), name)));
    if (!ns) {
      ASSIGN_OR_RETURN(const auto shared, IfAny(FindPublicDefinition(tx(), name.ns)));
      RETURN_IF_ERROR(shared
                          ? catalog_.AddOverride(name).status()
                          : catalog_.AddDefinition({.app = name.app, .ns = name.ns}, {}).status());
    }
    return LockNamespace(write_, name);
  }

  absl::Status Empty(const Namespace& ns) {
    ASSIGN_OR_RETURN(const std::vector<Namespace> branches, FindPublishedBranches(tx(), {ns}));
    for (const Namespace& branch : branches)
      RETURN_IF_ERROR(DropRolloutOf(write_, branch).status());
    warnings_.push_back(
        ns.name.target() +
        " was deleted after the backup, so its draft and releases are deleted again");
    return catalog_.Empty(ns, {.force = true, .guard = RemovalGuard()});
  }

  absl::Status KeepReleases(const Difference& difference) {
    ASSIGN_OR_RETURN(const auto lost,
                     LostNamespace::Find(tx(), difference.environment_id, difference.name));
    if (!lost) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto stored, IfAny(LockNamespace(write_, difference.name)));
    // Only a deletion takes the last release away.
    if (stored &&
        (lost->deleted || (lost->served.release_uid().empty() && stored->current_release != 0))) {
      RETURN_IF_ERROR(Empty(*stored));
    }
    if (lost->deleted) return stored ? absl::OkStatus() : AnnounceStored(write_, difference);
    ASSIGN_OR_RETURN(Namespace ns, EnsureNamespace(difference));
    return KeepNamespace(write_, std::move(ns), *lost, warnings_);
  }

  Write& write_;
  Catalog catalog_;
  std::vector<std::string>& warnings_;
};

// A definition holds for every environment, so replacing one settles all that has its name.
absl::Status ReplaceDefinitions(Write& write, KeepResolution& keeper,
                                std::vector<Difference>& differences) {
  std::set<std::string> replaced;
  for (const Difference& difference : differences) {
    ASSIGN_OR_RETURN(const bool had_conflicts, keeper.RemoveConflictingDefinitions(difference));
    if (had_conflicts) replaced.insert(NamespaceOf(difference).key());
  }
  if (replaced.empty()) return absl::OkStatus();
  std::set<std::tuple<int64_t, std::string, std::string>> asked_for;
  for (const Difference& one : differences)
    asked_for.emplace(one.environment_id, one.group, one.key);
  ASSIGN_OR_RETURN(differences, LockDifferences(write.tx(), {}));
  std::erase_if(differences, [&](const Difference& one) {
    return !asked_for.contains({one.environment_id, one.group, one.key}) &&
           !replaced.contains(NamespaceOf(one).key());
  });
  return absl::OkStatus();
}

absl::Status Settle(Write& write, const Difference& difference, KeepResolution* keeper,
                    std::vector<std::string>& warnings) {
  write.BeginAuditRow();
  if (difference.group == changelog::kNacos) {
    RETURN_IF_ERROR(SettleNacosEntry(write, difference, keeper != nullptr, warnings));
  } else if (difference.group != kPaused) {
    RETURN_IF_ERROR(keeper != nullptr ? keeper->Keep(difference)
                                      : AnnounceStored(write, difference));
  } else {
    ASSIGN_OR_RETURN(std::string warning, Unpause(write, difference, keeper != nullptr));
    if (!warning.empty()) warnings.push_back(std::move(warning));
  }
  write.SetAuditResource(difference.name);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ResolveRestoreResponse> ResolveRestore(
    Write& write, const v1::ResolveRestoreRequest& request) {
  const bool keeps = request.resolution() == v1::ResolveRestoreRequest::RESOLUTION_KEEP;
  if (!keeps && request.resolution() != v1::ResolveRestoreRequest::RESOLUTION_ACCEPT) {
    return Error(reasons::kInvalidField, "the resolution must be to keep or to accept");
  }
  ASSIGN_OR_RETURN(const ResourceName filter, ParseFilter(request.app(), request.environment()));
  write.SettleRestore();
  ASSIGN_OR_RETURN(const Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(std::vector<Difference> differences, LockDifferences(write.tx(), filter));

  std::vector<std::string> warnings;
  KeepResolution keeper(write, catalog, warnings);
  if (keeps) RETURN_IF_ERROR(ReplaceDefinitions(write, keeper, differences));
  for (const Difference& difference : differences) {
    if (keeps && difference.group != kPaused) RETURN_IF_ERROR(keeper.AddAppOf(difference));
  }
  write.SetAuditResource(filter);
  v1::ResolveRestoreResponse response;
  for (const Difference& difference : differences) {
    RETURN_IF_ERROR(Prefixed(difference.name.target(),
                             Settle(write, difference, keeps ? &keeper : nullptr, warnings)));
    response.add_resolved(difference.name.str());
  }
  response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return response;
}

}  // namespace serin::admin::restores

#include <algorithm>

#include "absl/container/flat_hash_set.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/config/releases/draft_or_release.h"
#include "admin-service/core/conventions.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/lockout.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/secrets/admission.h"
#include "admin-service/secrets/apply_marks.h"
#include "admin-service/secrets/encryption.h"
#include "admin-service/secrets/handlers.h"
#include "admin-service/secrets/mark_store.h"
#include "admin-service/secrets/scrub.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/files/secret_paths.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using Keys = std::vector<std::string>;

// A namespace in all the clusters of one environment, locked.
struct SecretScope {
  static absl::StatusOr<SecretScope> Lock(Write& write, const std::string& text,
                                          std::initializer_list<v1::Permission> permissions) {
    ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kNamespace}));
    for (const v1::Permission permission : permissions) {
      RETURN_IF_ERROR(RequireInEveryCluster(write, permission, name));
    }
    RETURN_IF_ERROR(Catalog::Lock(write).status());
    SecretScope scope;
    ASSIGN_OR_RETURN(scope.ns, FindNamespace(write.tx(), name));
    const Namespace& ns = scope.ns;
    ASSIGN_OR_RETURN(scope.all, LockInEveryCluster(write, ns.definition_id, ns.environment_id));
    std::erase_if(scope.all, [&ns](const Namespace& other) {
      return ns.is_override() && other.app_id != ns.app_id;
    });
    write.SetAuditResource(ns.name);
    return scope;
  }

  static absl::Status RequireInEveryCluster(Write& write, v1::Permission permission,
                                            ResourceName name) {
    name.cluster = Id();
    return RequirePermission(write, permission, name);
  }

  absl::StatusOr<std::vector<Namespace>> WithBranches(db::Transaction& tx) const {
    ASSIGN_OR_RETURN(std::vector<Namespace> places, FindPublishedBranches(tx, all));
    places.insert(places.begin(), all.begin(), all.end());
    return places;
  }

  // A change that no client can see yet need not `wait` for the guards.
  absl::StatusOr<v1::Secrets> AnnounceAndShow(Write& write, bool wait, std::string summary) const {
    Effect effect{Effect::Kind::kAccess, ns.name, std::move(summary)};
    for (const Namespace& one : all) effect.subjects.push_back(one.name);
    if (wait) {
      write.Affects(std::move(effect));
    } else {
      for (const Namespace& one : all) write.Exempt(Exemption::kUnseen, one.name);
    }
    for (const Namespace& one : all) RETURN_IF_ERROR(Announce(write, one).status());
    return ShowSecrets(write.tx(), ns);
  }

  Namespace ns;
  // With the overrides, if it is a public namespace.
  std::vector<Namespace> all;
};

// Those of `scope` in which clients are served one of `keys`, as a `secret` or in plain text.
absl::StatusOr<std::vector<Namespace>> WherePublished(db::Transaction& tx, const SecretScope& scope,
                                                      const Keys& keys, bool secret) {
  const SecretMarks wanted(scope.ns.format(), keys);
  ASSIGN_OR_RETURN(const std::vector<Namespace> places, scope.WithBranches(tx));
  std::vector<Namespace> published;
  for (const Namespace& place : places) {
    ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, place));
    const auto is_wanted = [&wanted, secret](const Entry& entry) {
      return HasMarkedValue(wanted, entry, secret);
    };
    if (std::ranges::any_of(released, is_wanted)) published.push_back(place);
  }
  return published;
}

// The live clients of `place` that would not be trusted with its secrets.
absl::StatusOr<Keys> ClientsThatWouldLose(db::Transaction& tx, const Namespace& place) {
  ASSIGN_OR_RETURN(const v1::Secrets now, ShowSecrets(tx, place));
  absl::flat_hash_set<Id> trusted{place.name.app};
  for (const std::string& reader : now.readers()) {
    trusted.insert(ResourceName::Parse(reader).value_or(ResourceName()).app);
  }
  Keys names;
  RETURN_IF_ERROR(VisitClients(
      tx, place, absl::InfiniteFuture(), "",
      [&](const StoredSession& stored, const Layers& /*expected*/, v1::Client& client) {
        if (stored.was_refused()) return true;
        if (client.access_key().empty() || !trusted.contains(Id(client.app()))) {
          names.push_back(NameOfClient(client));
        }
        return true;
      }));
  return names;
}

absl::Status CheckNoClientLoses(Write& write, const SecretScope& scope,
                                const std::vector<Namespace>& published, bool force) {
  if (published.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(
      Prefixed("it is published, so clients without an access key would lose it",
               SecretScope::RequireInEveryCluster(write, v1::PERMISSION_MANAGE, scope.ns.name)));
  if (force) return absl::OkStatus();
  for (const Namespace& place : published) {
    ASSIGN_OR_RETURN(const Keys losers, ClientsThatWouldLose(write.tx(), place));
    if (losers.empty()) continue;
    return Error(reasons::kInUse, "live clients of ", place.name.target(),
                 " would be locked out or lose it: ", QuoteSome(losers),
                 "; give them an access key, and share the secrets with any ",
                 "other app, or force it");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Secrets> MarkSecrets(Write& write, const v1::MarkSecretsRequest& request) {
  ASSIGN_OR_RETURN(const SecretScope scope,
                   SecretScope::Lock(write, request.name(), {v1::PERMISSION_EDIT}));
  const Namespace& ns = scope.ns;
  ASSIGN_OR_RETURN(const Keys keys, KeysMeant(ns, request.keys()));
  ASSIGN_OR_RETURN(const auto published, WherePublished(write.tx(), scope, keys, /*secret=*/false));
  RETURN_IF_ERROR(CheckNoClientLoses(write, scope, published, request.force()));
  RETURN_IF_ERROR(CheckReplicasHaveMasterKey(write));
  RETURN_IF_ERROR(InsertMarks(write, ns, keys));
  ASSIGN_OR_RETURN(const std::vector<Namespace> places, scope.WithBranches(write.tx()));
  for (const Namespace& place : places) RETURN_IF_ERROR(CheckCanBeMasked(write.tx(), place));
  secrets::Masker hidden;
  RETURN_IF_ERROR(ApplyMarks(write, ns, keys, hidden));
  if (!hidden.empty()) RETURN_IF_ERROR(ScrubReasons(write, ns, hidden));

  ASSIGN_OR_RETURN(v1::Secrets shown,
                   scope.AnnounceAndShow(write, !published.empty(),
                                         absl::StrCat("take ", QuoteSome(keys),
                                                      " from clients without an access key")));
  RETURN_IF_ERROR(limits::CheckCount("secret keys", shown.keys_size(), limits::kNamespaceKeys));
  if (!hidden.empty()) {
    shown.add_warnings(
        "what was stored in plain text may live on in backups and clients' caches; change it");
  }
  ASSIGN_OR_RETURN(const bool has_key, HasAccessKey(write.tx(), ns.name));
  if (!has_key) {
    shown.add_warnings(
        ns.name.AppEnvironment().target() +
        " has no access key yet, and a client needs one for a release with a secret");
  }
  return shown;
}

absl::StatusOr<v1::Secrets> UnmarkSecrets(Write& write, const v1::UnmarkSecretsRequest& request) {
  ASSIGN_OR_RETURN(
      const SecretScope scope,
      SecretScope::Lock(write, request.name(), {v1::PERMISSION_MANAGE, v1::PERMISSION_REVEAL}));
  ASSIGN_OR_RETURN(const Keys keys, KeysMeant(scope.ns, request.keys()));
  ASSIGN_OR_RETURN(const auto published, WherePublished(write.tx(), scope, keys, /*secret=*/true));
  RETURN_IF_ERROR(RemoveMarks(write, scope.ns, keys));
  secrets::Masker none;
  RETURN_IF_ERROR(ApplyMarks(write, scope.ns, keys, none));
  write.AuditReveal("no longer secret: " + QuoteSome(keys));
  return scope.AnnounceAndShow(
      write, !published.empty(),
      absl::StrCat("serve ", QuoteSome(keys), " to every client, as plain text"));
}

absl::StatusOr<v1::Secrets> SetReader(Write& write, const SecretScope& scope,
                                      const std::string& text, bool may_read) {
  const Namespace& ns = scope.ns;
  if (!ns.is_public || ns.is_override()) {
    return Error(reasons::kInvalidField, "only a public namespace's own app can share its secrets");
  }
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kApp}));
  ASSIGN_OR_RETURN(const AppRecord reader, FindApp(write.tx(), name));
  RETURN_IF_ERROR(may_read ? InsertReader(write, ns, reader) : RemoveReader(write, ns, reader));
  ASSIGN_OR_RETURN(const Keys keys, SecretKeysOf(write.tx(), ns));
  ASSIGN_OR_RETURN(const auto published, WherePublished(write.tx(), scope, keys, /*secret=*/true));
  return scope.AnnounceAndShow(
      // A later publish does not show its approvers who else gets the secrets.
      write, may_read || !published.empty(),
      absl::StrCat(may_read ? "give its secrets to" : "take its secrets from", " the clients of ",
                   reader.name.app.str()));
}

absl::StatusOr<v1::Secrets> ShareSecrets(Write& write, const v1::ShareSecretsRequest& request) {
  ASSIGN_OR_RETURN(
      const SecretScope scope,
      SecretScope::Lock(write, request.name(), {v1::PERMISSION_MANAGE, v1::PERMISSION_REVEAL}));
  return SetReader(write, scope, request.reader(), /*may_read=*/true);
}

absl::StatusOr<v1::Secrets> UnshareSecrets(Write& write, const v1::UnshareSecretsRequest& request) {
  ASSIGN_OR_RETURN(const SecretScope scope,
                   SecretScope::Lock(write, request.name(), {v1::PERMISSION_MANAGE}));
  return SetReader(write, scope, request.reader(), /*may_read=*/false);
}

absl::StatusOr<v1::Secrets> RequireWholeReleases(Write& write,
                                                 const v1::RequireWholeReleasesRequest& request) {
  ASSIGN_OR_RETURN(const SecretScope scope,
                   SecretScope::Lock(write, request.name(), {v1::PERMISSION_MANAGE}));
  ASSIGN_OR_RETURN(const bool was_partial, EndPartialReleases(write, scope.ns));
  Keys locked_out;
  for (const Namespace& one : scope.all) {
    ASSIGN_OR_RETURN(const internal::v1::ServedNamespace announced, Announce(write, one));
    ASSIGN_OR_RETURN(const Keys clients, FindLockedOut(write.tx(), one, announced));
    locked_out.insert(locked_out.end(), clients.begin(), clients.end());
  }
  if (!locked_out.empty() && !request.force()) {
    return Error(reasons::kInUse,
                 "live clients without an access key would be locked out: ", QuoteSome(locked_out),
                 "; give them one, or force it");
  }
  return scope.AnnounceAndShow(write, was_partial, "refuse clients without an access key");
}

absl::StatusOr<v1::Secrets> GetSecrets(Read& read, const v1::GetSecretsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.name()));
  return ShowSecrets(read.tx(), ns.root());
}

absl::StatusOr<v1::RevealSecretsResponse> RevealSecrets(Write& write,
                                                        const v1::RevealSecretsRequest& request) {
  RETURN_IF_ERROR(CheckTextFields(request));
  ASSIGN_OR_RETURN(const DraftOrRelease source,
                   DraftOrRelease::Named(write.tx(), request.name(), request.draft()));
  ASSIGN_OR_RETURN(const Content entries, source.Pick(write.tx(), request.keys()));
  v1::RevealSecretsResponse response;
  Keys keys;
  for (const Entry& entry : entries) {
    (*response.mutable_values())[keys.emplace_back(entry.key)] = entry.value.value_or("");
  }
  write.SetAuditResource(source.ns.name.WithRelease(source.release.value_or(0)));
  write.AuditReveal(
      absl::StrCat(QuoteSome(keys), request.reason().empty() ? "" : ": ", request.reason()));
  return response;
}

absl::StatusOr<v1::RotateSecretKeyResponse> RotateSecretKey(
    Write& write, const v1::RotateSecretKeyRequest& /*request*/) {
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  return RotateMasterKey(write);
}

}  // namespace

void AddSecretHandlers(Router& router) {
  router.AddAll(MarkSecrets, UnmarkSecrets, ShareSecrets, UnshareSecrets, RequireWholeReleases,
                GetSecrets, RevealSecrets, RotateSecretKey);
}

}  // namespace serin::admin

#include "admin-service/secrets/secret_handlers.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/config/releases/side.h"
#include "admin-service/core/conventions.h"
#include "admin-service/fleet/census.h"
#include "admin-service/fleet/lockout.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/secrets/admission.h"
#include "admin-service/secrets/mark_store.h"
#include "admin-service/secrets/scrub.h"
#include "admin-service/secrets/seal_store.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using Keys = std::vector<std::string>;

// A namespace in all the clusters of one environment, locked.
struct Secrecy {
  static absl::StatusOr<Secrecy> Lock(Write& write, const std::string& text,
                                      std::initializer_list<v1::Permission> permissions) {
    ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kNamespace}));
    for (const v1::Permission permission : permissions) {
      RETURN_IF_ERROR(RequireInEveryCluster(write, permission, name));
    }
    RETURN_IF_ERROR(Catalog::Lock(write).status());
    Secrecy secrecy;
    ASSIGN_OR_RETURN(secrecy.ns, FindNamespace(write.tx(), name));
    const Namespace& ns = secrecy.ns;
    ASSIGN_OR_RETURN(secrecy.all, LockInEveryCluster(write, ns.definition_id, ns.environment_id));
    std::erase_if(secrecy.all, [&ns](const Namespace& other) {
      return ns.defined_by != ns.name.app && other.app_id != ns.app_id;
    });
    write.Concerns(ns.name);
    return secrecy;
  }

  static absl::Status RequireInEveryCluster(Write& write, v1::Permission permission,
                                            ResourceName name) {
    name.cluster = Id();
    return RequirePermission(write, permission, name);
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

// Those of `secrecy` in which clients are served one of `keys`, as a `secret` or in plain text.
absl::StatusOr<std::vector<Namespace>> WherePublished(db::Transaction& tx, const Secrecy& secrecy,
                                                      const Keys& keys, bool secret) {
  const absl::flat_hash_set<std::string> wanted(keys.begin(), keys.end());
  ASSIGN_OR_RETURN(std::vector<Namespace> places, FindPublishedBranches(tx, secrecy.all));
  places.insert(places.begin(), secrecy.all.begin(), secrecy.all.end());
  std::vector<Namespace> published;
  for (const Namespace& place : places) {
    ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, place));
    const auto is_wanted = [&wanted, secret](const Entry& entry) {
      return entry.value && entry.secret == secret && wanted.contains(entry.key);
    };
    if (std::ranges::any_of(released, is_wanted)) published.push_back(place);
  }
  return published;
}

// Those in which they are served any secret.
absl::StatusOr<std::vector<Namespace>> WhereSecretsArePublished(db::Transaction& tx,
                                                                const Secrecy& secrecy) {
  ASSIGN_OR_RETURN(const Keys keys, SecretKeysOf(tx, secrecy.ns));
  return WherePublished(tx, secrecy, keys, /*secret=*/true);
}

// The live clients of `place` that would not be trusted with its secrets.
absl::StatusOr<Keys> ClientsThatWouldLose(db::Transaction& tx, const Namespace& place) {
  ASSIGN_OR_RETURN(const v1::Secrets now, ShowSecrets(tx, place));
  absl::flat_hash_set<Id> trusted{place.name.app};
  for (const std::string& reader : now.readers()) {
    trusted.insert(ResourceName::Parse(reader).value_or(ResourceName()).app);
  }
  Keys names;
  RETURN_IF_ERROR(
      VisitClients(tx, place, absl::InfiniteFuture(), "",
                   [&](const StoredSession& stored, const Layers& /*meant*/, v1::Client& client) {
                     if (stored.was_refused()) return true;
                     if (client.access_key().empty() || !trusted.contains(Id(client.app()))) {
                       names.push_back(NameOfClient(client));
                     }
                     return true;
                   }));
  return names;
}

absl::Status CheckNoClientLoses(Write& write, const Secrecy& secrecy,
                                const std::vector<Namespace>& published, bool force) {
  if (published.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(
      Prefixed("it is published, so clients without an access key would lose it",
               Secrecy::RequireInEveryCluster(write, v1::PERMISSION_MANAGE, secrecy.ns.name)));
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
  ASSIGN_OR_RETURN(const Secrecy secrecy,
                   Secrecy::Lock(write, request.name(), {v1::PERMISSION_EDIT}));
  const Namespace& ns = secrecy.ns;
  ASSIGN_OR_RETURN(const Keys keys, KeysMeant(ns, request.keys()));
  ASSIGN_OR_RETURN(const auto published,
                   WherePublished(write.tx(), secrecy, keys, /*secret=*/false));
  RETURN_IF_ERROR(CheckNoClientLoses(write, secrecy, published, request.force()));
  RETURN_IF_ERROR(EnsureSealingKey(write));
  RETURN_IF_ERROR(InsertMarks(write, ns, keys));
  secrets::Masker hidden;
  RETURN_IF_ERROR(ApplyMarks(write, ns, keys, hidden));
  if (!hidden.empty()) RETURN_IF_ERROR(ScrubReasons(write, ns, hidden));

  ASSIGN_OR_RETURN(v1::Secrets shown,
                   secrecy.AnnounceAndShow(write, !published.empty(),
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
      const Secrecy secrecy,
      Secrecy::Lock(write, request.name(), {v1::PERMISSION_MANAGE, v1::PERMISSION_REVEAL}));
  ASSIGN_OR_RETURN(const Keys keys, KeysMeant(secrecy.ns, request.keys()));
  ASSIGN_OR_RETURN(const auto published,
                   WherePublished(write.tx(), secrecy, keys, /*secret=*/true));
  RETURN_IF_ERROR(RemoveMarks(write, secrecy.ns, keys));
  secrets::Masker none;
  RETURN_IF_ERROR(ApplyMarks(write, secrecy.ns, keys, none));
  write.Reveals("no longer secret: " + QuoteSome(keys));
  return secrecy.AnnounceAndShow(
      write, !published.empty(),
      absl::StrCat("serve ", QuoteSome(keys), " to every client, as plain text"));
}

absl::StatusOr<v1::Secrets> SetReader(Write& write, const Secrecy& secrecy, const std::string& text,
                                      bool may_read) {
  const Namespace& ns = secrecy.ns;
  if (!ns.is_public || ns.defined_by != ns.name.app) {
    return Error(reasons::kInvalidField, "only a public namespace's own app can share its secrets");
  }
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kApp}));
  ASSIGN_OR_RETURN(const AppRecord reader, FindApp(write.tx(), name));
  RETURN_IF_ERROR(may_read ? InsertReader(write, ns, reader) : RemoveReader(write, ns, reader));
  ASSIGN_OR_RETURN(const auto published, WhereSecretsArePublished(write.tx(), secrecy));
  return secrecy.AnnounceAndShow(
      // A later publish does not show its approvers who else gets the secrets.
      write, may_read || !published.empty(),
      absl::StrCat(may_read ? "give its secrets to" : "take its secrets from", " the clients of ",
                   reader.name.app.str()));
}

absl::StatusOr<v1::Secrets> ShareSecrets(Write& write, const v1::ShareSecretsRequest& request) {
  ASSIGN_OR_RETURN(
      const Secrecy secrecy,
      Secrecy::Lock(write, request.name(), {v1::PERMISSION_MANAGE, v1::PERMISSION_REVEAL}));
  return SetReader(write, secrecy, request.reader(), /*may_read=*/true);
}

absl::StatusOr<v1::Secrets> UnshareSecrets(Write& write, const v1::UnshareSecretsRequest& request) {
  ASSIGN_OR_RETURN(const Secrecy secrecy,
                   Secrecy::Lock(write, request.name(), {v1::PERMISSION_MANAGE}));
  return SetReader(write, secrecy, request.reader(), /*may_read=*/false);
}

absl::StatusOr<v1::Secrets> RequireWholeReleases(Write& write,
                                                 const v1::RequireWholeReleasesRequest& request) {
  ASSIGN_OR_RETURN(const Secrecy secrecy,
                   Secrecy::Lock(write, request.name(), {v1::PERMISSION_MANAGE}));
  ASSIGN_OR_RETURN(const bool was_partial, EndPartialReleases(write, secrecy.ns));
  Keys locked_out;
  for (const Namespace& one : secrecy.all) {
    ASSIGN_OR_RETURN(const internal::v1::ServedNamespace announced, Announce(write, one));
    ASSIGN_OR_RETURN(const Keys clients, FindLockedOut(write.tx(), one, announced));
    locked_out.insert(locked_out.end(), clients.begin(), clients.end());
  }
  if (!locked_out.empty() && !request.force()) {
    return Error(reasons::kInUse,
                 "live clients without an access key would be locked out: ", QuoteSome(locked_out),
                 "; give them one, or force it");
  }
  return secrecy.AnnounceAndShow(write, was_partial, "refuse clients without an access key");
}

absl::StatusOr<v1::Secrets> GetSecrets(Read& read, const v1::GetSecretsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.name()));
  return ShowSecrets(read.tx(), ns.root());
}

absl::StatusOr<v1::RevealSecretsResponse> RevealSecrets(Write& write,
                                                        const v1::RevealSecretsRequest& request) {
  RETURN_IF_ERROR(CheckTextFields(request));
  ASSIGN_OR_RETURN(const Side side, Side::Named(write.tx(), request.name(), request.draft()));
  ASSIGN_OR_RETURN(const EntryRefs entries, side.Pick(request.keys()));
  v1::RevealSecretsResponse response;
  Keys keys;
  for (const Entry* entry : entries) {
    (*response.mutable_values())[keys.emplace_back(entry->key)] = entry->value.value_or("");
  }
  write.Concerns(side.ns.name.WithRelease(side.release.value_or(0)));
  write.Reveals(
      absl::StrCat(QuoteSome(keys), request.reason().empty() ? "" : ": ", request.reason()));
  return response;
}

absl::StatusOr<v1::RotateSecretKeyResponse> RotateSecretKey(
    Write& write, const v1::RotateSecretKeyRequest& /*request*/) {
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  return Rotate(write);
}

}  // namespace

void AddSecretHandlers(Router& router) {
  router.Add(MarkSecrets);
  router.Add(UnmarkSecrets);
  router.Add(ShareSecrets);
  router.Add(UnshareSecrets);
  router.Add(RequireWholeReleases);
  router.Add(GetSecrets);
  router.Add(RevealSecrets);
  router.Add(RotateSecretKey);
}

}  // namespace serin::admin

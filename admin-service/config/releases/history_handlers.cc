#include "admin-service/config/catalog/records.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/releases/draft_or_release.h"
#include "admin-service/config/releases/handlers.h"
#include "admin-service/config/releases/lost_namespace.h"
#include "admin-service/config/releases/warnings.h"
#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Release> GetRelease(Read& read, const v1::GetReleaseRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseReleaseOrItsOwner(request.name()));
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), name));
  const int64_t number = name.release != 0 ? name.release : ns.current_release;
  if (number == 0) return Error(reasons::kNotPublished, ns.name.target(), " has no release yet");
  ASSIGN_OR_RETURN(ReleaseRecord record, FindRelease(read.tx(), ns, number));
  ASSIGN_OR_RETURN(const Content content, LoadRelease(read.tx(), ns, number));
  AddEntries(content, record.release);
  return std::move(record.release);
}

absl::StatusOr<v1::Release> LocateRelease(Read& read, const v1::LocateReleaseRequest& request) {
  ASSIGN_OR_RETURN(const auto env,
                   ResourceName::Parse(request.environment(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(const ResourceName name, NameOfRelease(read.tx(), env.env, request.id()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  // Without its name, or counting through the ids would list every namespace.
  if (!rights.Allows(v1::PERMISSION_VIEW, Scope::Of(name))) {
    return Error(reasons::kPermissionDenied, "you have no role on that release's namespace");
  }
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), name));
  ASSIGN_OR_RETURN(ReleaseRecord record, FindRelease(read.tx(), ns, name.release));
  // An ended branch may have lost its name to a later one.
  if (record.release.id() != request.id()) return NotFound(name);
  return std::move(record.release);
}

absl::StatusOr<v1::ListReleasesResponse> ListReleases(Read& read,
                                                      const v1::ListReleasesRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.parent()));
  return ListReleasePage(read.tx(), ns, request);
}

absl::StatusOr<DraftOrRelease> DefaultBaseOf(db::Transaction& tx, const DraftOrRelease& side) {
  if (!side.release) return DraftOrRelease::Load(tx, side.ns, side.ns.current_release);
  // Old releases may have been deleted.
  ASSIGN_OR_RETURN(
      const db::Rows earlier,
      tx.Query("SELECT max(number) FROM releases WHERE namespace_id = $1 AND number < $2",
               {side.ns.id, *side.release}));
  return DraftOrRelease::Load(tx, side.ns, earlier.at(0).Int("max"));
}

absl::StatusOr<v1::DiffResponse> Diff(Read& read, const v1::DiffRequest& request) {
  ASSIGN_OR_RETURN(DraftOrRelease after,
                   DraftOrRelease::Named(read.tx(), request.name(), /*draft=*/true));
  ASSIGN_OR_RETURN(DraftOrRelease before,
                   request.base().empty()
                       ? DefaultBaseOf(read.tx(), after)
                       : DraftOrRelease::Named(read.tx(), request.base(), /*draft=*/true));
  std::optional<LostNamespace> lost;
  if (request.base().empty() && !after.release) {
    ASSIGN_OR_RETURN(lost, LostNamespace::Find(read.tx(), after.ns.environment_id, after.ns.name));
  }
  if (lost) {
    before = lost->ServedRelease(after.ns);
    after.inherited = before.inherited;
  }
  v1::DiffResponse response;
  response.set_format(ToProto(after.ns.format()));
  if (before.release != 0) {
    response.set_base(before.ns.name.WithRelease(before.release.value_or(0)).str());
  }
  for (const Change& change : Compare(before.Served(), after.Served())) {
    *response.add_changes() = Redacted(change);
  }
  if (after.release) {
    if (request.base().empty() && before.release != *after.release - 1) {
      response.add_warnings(
          absl::StrCat("release ", *after.release - 1,
                       " has been pruned, so this includes the changes of earlier releases"));
    }
    return response;
  }

  response.set_etag(after.ns.draft_etag);
  if (lost) {
    response.set_base_is_lost(true);
    response.add_warnings(
        "the database has been restored, so this compares the draft with what config replicas "
        "serve; publishing it takes force");
  } else if (request.base().empty()) {
    ASSIGN_OR_RETURN(const auto warnings, WarningsFor(read.tx(), after.ns, RefsTo(after.inherited),
                                                      RefsTo(before.own), RefsTo(after.own)));
    response.mutable_warnings()->Add(warnings.begin(), warnings.end());
  }
  return response;
}

}  // namespace

void AddHistoryHandlers(Router& router) {
  router.Add(GetRelease);
  router.Add(LocateRelease);
  router.Add(ListReleases);
  router.Add(Diff);
}

}  // namespace serin::admin

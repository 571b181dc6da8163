#include "admin-service/access/caller_rights.h"
#include "admin-service/calls/conventions.h"
#include "admin-service/catalog/records.h"
#include "admin-service/drafts/hidden_values.h"
#include "admin-service/releases/handlers.h"
#include "admin-service/releases/side.h"
#include "admin-service/releases/warnings.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Release> GetRelease(Read& read, const v1::GetReleaseRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseReleaseOrItsOwner(request.name()));
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), name));
  const int64_t number = name.release != 0 ? name.release : ns.current_release;
  if (number == 0) return Error(reasons::kNotPublished, ns.name.target(), " has no release yet");
  ASSIGN_OR_RETURN(ReleaseRecord record, FindRelease(read.tx(), ns, number));
  ASSIGN_OR_RETURN(const Content content, LoadRelease(read.tx(), ns, number));
  for (const Entry& entry : content) {
    v1::Release::Entry& out = *record.release.add_entries();
    out.set_key(entry.key);
    out.set_value(Shown(entry));
    out.set_secret(entry.secret);
    out.set_deleted(!entry.value);
  }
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

absl::StatusOr<Side> SideBefore(db::Transaction& tx, const Side& side) {
  return Side::Load(tx, side.ns, side.release ? *side.release - 1 : side.ns.current_release);
}

absl::StatusOr<v1::DiffResponse> Diff(Read& read, const v1::DiffRequest& request) {
  ASSIGN_OR_RETURN(const Side after, Side::Named(read.tx(), request.name(), /*draft=*/true));
  ASSIGN_OR_RETURN(const Side before, request.base().empty()
                                          ? SideBefore(read.tx(), after)
                                          : Side::Named(read.tx(), request.base(), /*draft=*/true));
  v1::DiffResponse response;
  response.set_format(ToProto(after.ns.format()));
  if (before.release != 0) {
    response.set_base(before.ns.name.WithRelease(before.release.value_or(0)).str());
  }
  for (const Change& change : Compare(before.Served(), after.Served())) {
    *response.add_changes() = Shown(change);
  }
  if (after.release) return response;

  response.set_etag(after.ns.draft_etag);
  if (request.base().empty()) {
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

#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/draft_or_release.h"
#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Release> GetRelease(Read& read, const v1::GetReleaseRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseReleaseOrItsOwner(request.name()));
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), name));
  const int64_t number = name.release != 0 ? name.release : ns.current_release;
  if (number == 0) return Error(reasons::kNotPublished, ns.name.target(), " has no release yet");
  ASSIGN_OR_RETURN(ReleaseRecord record, FindRelease(read.tx(), ns, number));
  ASSIGN_OR_RETURN(Content content, LoadRelease(read.tx(), ns, number));
  // A file's keys are shown in the file that they gave.
  if (request.over_parent() || AreFileKeys(ns.format(), RefsTo(content))) {
    const bool is_as_now = request.over_parent() || number == ns.current_release;
    ASSIGN_OR_RETURN(const Preview preview, Preview::Load(read.tx(), ns, is_as_now ? 0 : number));
    content = CopyOf(preview.At(number, content).own);
  }
  AddEntries(ns.format(), content, record.release);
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

}  // namespace

void AddHistoryHandlers(Router& router) { router.AddAll(GetRelease, LocateRelease, ListReleases); }

}  // namespace serin::admin

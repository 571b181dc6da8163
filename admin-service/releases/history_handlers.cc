#include "admin-service/catalog/records.h"
#include "admin-service/drafts/draft_store.h"
#include "admin-service/releases/handlers.h"
#include "admin-service/releases/warnings.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

absl::StatusOr<ResourceName> ParseReleaseOrItsOwner(const std::string& text) {
  return ResourceName::Parse(text, {NameKind::kRelease, NameKind::kNamespace, NameKind::kBranch});
}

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
    out.set_value(entry.value.value_or(""));
    out.set_deleted(!entry.value);
  }
  return std::move(record.release);
}

absl::StatusOr<v1::ListReleasesResponse> ListReleases(Read& read,
                                                      const v1::ListReleasesRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.parent()));
  return ListReleasePage(read.tx(), ns, request);
}

// One side of a comparison: a draft or a release.
struct Side {
  EntryRefs Served() const { return Overlay(RefsTo(inherited), RefsTo(own)); }

  Namespace ns;
  // Unset for the draft.
  std::optional<int64_t> release;
  Content own;
  Content inherited;
};

absl::StatusOr<Side> LoadSide(db::Transaction& tx, Namespace ns, std::optional<int64_t> release) {
  Side side{std::move(ns), release};
  ASSIGN_OR_RETURN(side.inherited, LoadInherited(tx, side.ns));
  if (release) {
    ASSIGN_OR_RETURN(side.own, LoadRelease(tx, side.ns, *release));
    return side;
  }
  ASSIGN_OR_RETURN(Draft draft, LoadDraft(tx, side.ns));
  for (Item& item : draft.items) side.own.push_back(std::move(item.entry));
  return side;
}

absl::StatusOr<Side> SideNamed(db::Transaction& tx, const std::string& text) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseReleaseOrItsOwner(text));
  ASSIGN_OR_RETURN(Namespace ns, FindNamespace(tx, name));
  return LoadSide(tx, std::move(ns),
                  name.release == 0 ? std::nullopt : std::optional(name.release));
}

absl::StatusOr<Side> SideBefore(db::Transaction& tx, const Side& side) {
  return LoadSide(tx, side.ns, side.release ? *side.release - 1 : side.ns.current_release);
}

absl::StatusOr<v1::DiffResponse> Diff(Read& read, const v1::DiffRequest& request) {
  ASSIGN_OR_RETURN(const Side after, SideNamed(read.tx(), request.name()));
  ASSIGN_OR_RETURN(const Side before, request.base().empty()
                                          ? SideBefore(read.tx(), after)
                                          : SideNamed(read.tx(), request.base()));
  v1::DiffResponse response;
  response.set_format(ToProto(after.ns.format()));
  if (before.release != 0) {
    response.set_base(before.ns.name.WithRelease(before.release.value_or(0)).str());
  }
  for (const Change& change : Compare(before.Served(), after.Served())) {
    v1::DiffResponse::Change& out = *response.add_changes();
    out.set_key(change.key());
    if (change.before != nullptr) out.set_old_value(change.before->value.value_or(""));
    if (change.after != nullptr) out.set_new_value(change.after->value.value_or(""));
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
  router.Add(ListReleases);
  router.Add(Diff);
}

}  // namespace serin::admin

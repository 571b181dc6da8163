#include "admin-service/config/releases/lost_namespace.h"

#include "admin-service/core/lost_entries.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {

absl::StatusOr<std::optional<LostNamespace>> LostNamespace::Find(db::Transaction& tx,
                                                                 int64_t environment_id,
                                                                 const ResourceName& name) {
  ASSIGN_OR_RETURN(const auto content, FindLost(tx, environment_id, changelog::kReleases,
                                                Directory::Key(name.app, name.cluster, name.ns)));
  if (!content) return std::nullopt;
  const changelog::Entry entry = changelog::FromSnapshot(content->entries(0));
  LostNamespace lost{.deleted = !entry.data, .releases = changelog::ReleasesIn(*content)};
  ASSIGN_OR_RETURN(lost.served, changelog::DataOf<internal::v1::ServedNamespace>(entry));
  lost.releases[""] = {};
  return lost;
}

DraftOrRelease LostNamespace::ServedRelease(const Namespace& ns, Preview& preview) const {
  const changelog::StoredRelease& main = release(served.release_uid());
  if (ns.parent == nullptr) return {ns, main.number, main.content};
  preview.ReplaceParent(main.number, main.content);
  for (const auto& branch : served.branches()) {
    if (Id(branch.id()) != ns.name.branch) continue;
    const changelog::StoredRelease& own = release(branch.release_uid());
    return {ns, own.number, own.content};
  }
  return {ns, 0};
}

absl::Status RefuseOldDraft(db::Transaction& tx, const Namespace& ns, const LostNamespace& lost) {
  ASSIGN_OR_RETURN(const DraftOrRelease draft, DraftOrRelease::Load(tx, ns, std::nullopt));
  ASSIGN_OR_RETURN(Preview preview, Preview::Load(tx, ns));
  const ClientView now = lost.ServedRelease(ns, preview).ViewIn(preview);
  const ClientView next = draft.ViewIn(preview);
  const auto keys = KeyDiff(ns.format(), now.entries, next.entries).keys();
  return Error(reasons::kRestorePending, "the database has been restored, so the draft of ",
               ns.name.target(), " may be older than what config replicas serve",
               keys.empty() ? "" : ", from which it differs in " + QuoteSome(keys),
               "; force it to publish anyway");
}

}  // namespace serin::admin

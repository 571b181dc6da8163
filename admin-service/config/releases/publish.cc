#include "admin-service/config/releases/publish.h"

#include <set>

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/lost_namespace.h"
#include "admin-service/config/strategies/gradual.h"
#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/changelog/release_reader.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

constexpr size_t kBatchIdBytes = 8;

absl::StatusOr<v1::ReleaseOutcome> NothingToPublish(Write& write, const Namespace& ns) {
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(write.tx(), ns, ns.current_release));
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(write.tx(), ns.name.env, changelog::Stream::kConfig));
  v1::ReleaseOutcome outcome;
  *outcome.mutable_release() = current.release;
  outcome.set_unchanged(true);
  outcome.set_revision(head.revision);
  ASSIGN_OR_RETURN(const std::string under_way, DescribeGradualPublish(write.tx(), ns));
  if (!under_way.empty()) outcome.add_warnings(under_way);
  return outcome;
}

// After a restore, a forced publish follows the release that clients have, so that it shows what
// changes for them and can be rolled back.
absl::StatusOr<Namespace> LockToPublish(Write& write, const Publisher& publisher,
                                        const std::string& name, bool force) {
  ASSIGN_OR_RETURN(Namespace ns, LockNamespace(write, name));
  ASSIGN_OR_RETURN(const auto lost, LostNamespace::Find(write.tx(), ns.environment_id, ns.name));
  if (!lost) return ns;
  if (!force) return RefuseOldDraft(write.tx(), ns, *lost);
  RETURN_IF_ERROR(publisher.KeepLost(write, ns.root(), /*spared_draft=*/ns.id));
  return LockNamespace(write, name);
}

// `proposal` has the fields that are the same for every namespace of the request.
absl::StatusOr<v1::ReleaseOutcome> PublishAtOnce(Write& write, const Publisher& publisher,
                                                 Namespace ns, const std::string& etag,
                                                 const DraftSnapshots& snapshots,
                                                 ProposedRelease proposal, bool even_if_unchanged) {
  if (snapshots.empty()) {
    RETURN_IF_ERROR(CheckEtag(etag, ns.draft_etag, "the draft of " + ns.name.target()));
  } else if (!snapshots.contains(ns.name.key())) {
    return Error(reasons::kStaleRelease, ns.name.str(), " is another branch than it was");
  }
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), ns));
  const Draft& shipped = snapshots.empty() ? draft : snapshots.at(ns.name.key());
  ASSIGN_OR_RETURN(const Content released,
                   changelog::ReadContent(write.tx(), ns.current_release_uid, {draft.entries()}));
  proposal.entries = shipped.entries();
  proposal.undo_to = ns.current_release;
  RETURN_IF_ERROR(ForgetEditors(write, ns, proposal.entries, draft.entries()));
  if (!even_if_unchanged && ns.current_release != 0 &&
      Compare(RefsTo(released), proposal.entries).empty()) {
    RETURN_IF_ERROR(SaveLayout(write, ns, shipped));
    return NothingToPublish(write, ns);
  }
  RETURN_IF_ERROR(CheckCarriesNoTriedChange(write.tx(), ns, shipped));
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, publisher.Release(write, ns, released, proposal));
  if (snapshots.empty()) {
    RETURN_IF_ERROR(SaveLayout(write, ns, draft));
    return outcome;
  }
  // A draft that was discarded meanwhile would otherwise take the change back with the next
  // publish.
  ASSIGN_OR_RETURN(const Draft before, LoadAsDraft(write.tx(), ns, proposal.undo_to, released));
  RETURN_IF_ERROR(RebaseStoredDraft(write, ns, before, shipped, outcome));
  return outcome;
}

absl::StatusOr<v1::ReleaseOutcome> PublishPart(Write& write, const Publisher& publisher,
                                               const v1::PublishRequest& request,
                                               const v1::PublishRequest::Other& part,
                                               const DraftSnapshots& snapshots,
                                               const ProposedRelease& proposal,
                                               bool skips_strategy) {
  ASSIGN_OR_RETURN(const Namespace ns,
                   LockToPublish(write, publisher, part.name(), proposal.force));
  const auto at_once = [&](Write& in) {
    return PublishAtOnce(in, publisher, ns, part.etag(), snapshots, proposal,
                         request.even_if_unchanged());
  };
  const auto on_a_branch = [&](Write& in) -> absl::StatusOr<GradualChange> {
    ASSIGN_OR_RETURN(const Draft draft,
                     snapshots.empty() ? LoadDraft(in.tx(), ns) : snapshots.at(ns.name.key()));
    return BranchFor(in, publisher, ns, draft, request.message(), request.force());
  };
  return MakeChange(write, publisher,
                    {ns, request, request.has_gradual() ? &request.gradual() : nullptr,
                     !request.others().empty(), skips_strategy, at_once, on_a_branch});
}

absl::Status LockAllParts(Write& write, const std::vector<v1::PublishRequest::Other>& parts) {
  RETURN_IF_ERROR(
      limits::CheckCount("namespaces in one publish", parts.size(), limits::kNamespacesPerPublish));
  std::vector<ResourceName> names;
  std::set<int64_t> seen;
  for (const v1::PublishRequest::Other& part : parts) {
    ASSIGN_OR_RETURN(names.emplace_back(),
                     ResourceName::Parse(part.name(), {NameKind::kNamespace, NameKind::kBranch}));
    if (names.back().AppEnvironment() != names.front().AppEnvironment()) {
      return Error(reasons::kInvalidField, "one publish is for one app in one environment, but ",
                   names.back().target(), " is not in ", names.front().AppEnvironment().target());
    }
    RETURN_IF_ERROR(RequirePermission(write, v1::PERMISSION_RELEASE, names.back()));
    ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(write.tx(), names.back()));
    if (!seen.insert(ns.root().id).second) {
      return Error(reasons::kInvalidField, ns.root().name.target(),
                   " is named twice, by itself or by a branch");
    }
  }
  return LockInOrder(write, names);
}

absl::StatusOr<v1::ReleaseOutcome> Publish(Write& write, const v1::PublishRequest& request,
                                           const Publisher& publisher) {
  return PublishDrafts(write, publisher, request, {});
}

}  // namespace

absl::StatusOr<v1::ReleaseOutcome> PublishDrafts(Write& write, const Publisher& publisher,
                                                 const v1::PublishRequest& request,
                                                 const DraftSnapshots& snapshots,
                                                 bool skips_strategy) {
  // Checked here too, since the message is audited even if no release is made.
  RETURN_IF_ERROR(limits::CheckLength("the message", request.message(), limits::kDescriptionBytes));
  const std::vector<v1::PublishRequest::Other> parts = PartsOf(request);
  ProposedRelease proposal{.kind = v1::Release::KIND_PUBLISH,
                           .message = request.message(),
                           .force = request.force(),
                           .may_lock_out = request.force()};
  if (parts.size() > 1) {
    RETURN_IF_ERROR(LockAllParts(write, parts));
    proposal.batch = crypto::RandomHex(kBatchIdBytes);
  }
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, PublishPart(write, publisher, request, parts.front(),
                                                           snapshots, proposal, skips_strategy));
  for (const v1::PublishRequest::Other& other : request.others()) {
    write.BeginAuditRow();
    ASSIGN_OR_RETURN(*outcome.add_others(), PublishPart(write, publisher, request, other, snapshots,
                                                        proposal, skips_strategy));
  }
  return outcome;
}

std::vector<v1::PublishRequest::Other> PartsOf(const v1::PublishRequest& request) {
  std::vector<v1::PublishRequest::Other> parts(1);
  parts.front().set_name(request.name());
  parts.front().set_etag(request.etag());
  parts.insert(parts.end(), request.others().begin(), request.others().end());
  return parts;
}

void AddPublishHandler(Router& router, const Publisher& publisher) {
  router.Add(Publish, publisher);
}

}  // namespace serin::admin

#include "admin-service/policy/lifecycle.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

#include "admin-service/config/branches/promote.h"
#include "admin-service/config/strategies/gradual.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/outbox.h"
#include "admin-service/core/savepoint.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/policy/basis.h"
#include "admin-service/policy/capture.h"
#include "common/base/error.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using v1::ChangeRequest;

int ApprovalsInForce(const ChangeRequest& request) {
  return static_cast<int>(
      std::ranges::count(request.approvals(), false, &ChangeRequest::Approval::lapsed));
}

absl::StatusOr<std::vector<ResourceName>> BasisOf(const RequestRecord& record) {
  std::vector<ResourceName> names;
  for (const auto& [text, fingerprint] : record.stored.basis()) {
    ASSIGN_OR_RETURN(names.emplace_back(), ResourceName::Parse(text));
  }
  std::ranges::sort(names, {}, &ResourceName::key);
  return names;
}

// Says why the request is stale. Empty if it is not.
absl::StatusOr<std::string> WhatHasChanged(db::Transaction& tx, const RequestRecord& record) {
  if (!record.app_exists) return "its app has been deleted";
  ASSIGN_OR_RETURN(const std::vector<ResourceName> basis, BasisOf(record));
  for (const ResourceName& name : basis) {
    ASSIGN_OR_RETURN(const std::string now, FingerprintOf(tx, name));
    if (now == record.stored.basis().at(name.str())) continue;
    return absl::StrCat(name.target(), name.branch.empty() ? "" : ", or its parent,",
                        " has changed since the request was opened");
  }
  return "";
}

// The basis cannot cover everything: an app that is to be deleted may have gained a namespace.
absl::Status CheckAllWasReviewed(const std::vector<Effect>& effects, const ChangeRequest& request) {
  std::set<std::tuple<std::string, absl::string_view, absl::string_view>> reviewed;
  for (const auto& seen : request.effects()) {
    reviewed.emplace(seen.target(), seen.summary(), seen.detail());
  }
  for (const Effect& effect : effects) {
    if (reviewed.contains({effect.target.str(), effect.summary, effect.detail})) continue;
    return Error(reasons::kStaleRelease, "what it would do to ", effect.target.target(),
                 " is no longer what the request shows");
  }
  return absl::OkStatus();
}

absl::Status NoteResults(db::Transaction& tx, const ActionResult& done, RequestRecord& record) {
  ChangeRequest& request = record.request();
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  *request.mutable_apply_time() = ToTimestamp(now);
  if (const auto* outcome = dynamic_cast<const v1::ReleaseOutcome*>(done.reply.get()))
    request.set_rollout(outcome->rollout());
  if (!request.has_revert_after()) {
    request.mutable_results()->Add(done.resources.begin(), done.resources.end());
    return absl::OkStatus();
  }
  *request.mutable_revert_time() = ToTimestamp(now + rpc::FromProto(request.revert_after()));
  for (const v1::Release& release : ReleasesIn(*done.reply)) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(release.name()));
    ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(tx, name));
    request.add_results(release.name());
    record.stored.add_release_uids(ns.current_release_uid);
  }
  return absl::OkStatus();
}

// Adds to `notes` whatever could not be reverted.
absl::Status RevertRelease(db::Transaction& tx, const Publisher& publisher,
                           const RequestRecord& record, int index,
                           std::vector<std::string>& notes) {
  ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(record.request().results(index)));
  const absl::StatusOr<Namespace> found = FindNamespace(tx, name);
  const absl::StatusOr<ReleaseRecord> release =
      found.ok() ? FindRelease(tx, *found, name.release) : found.status();
  if (!release.ok() && !absl::IsNotFound(release.status())) return release.status();
  const bool was_rolled_out = !record.request().rollout().empty();
  if (!release.ok() || (found->ended && !was_rolled_out) ||
      release->uid != record.stored.release_uids(index)) {
    notes.push_back(name.WithRelease(0).target() + " has gone, so nothing was reverted there");
    return absl::OkStatus();
  }
  Write write(tx, ActorOf(record.stored.requester()), "request.reverted", name.str());
  write.set_clearance({Clearance::Kind::kUnderWay, record.name.str()});
  if (was_rolled_out) {
    ASSIGN_OR_RETURN(const int64_t promotion, FindPromotion(tx, *found));
    if (promotion == 0) {
      notes.emplace_back("its rollout had not promoted it");
      RETURN_IF_ERROR(
          publisher.rollouts().abort(write, record.request().rollout(), "it is time to revert it"));
      RETURN_IF_ERROR(WithdrawFromDraft(write, *found));
      return write.Finish("{}").status();
    }
    name = name.Namespace().WithRelease(promotion);
  }
  ASSIGN_OR_RETURN(Namespace ns, LockNamespace(write, name.WithRelease(0)));
  if (ns.current_release == name.release) write.MarkAsUndo();
  ASSIGN_OR_RETURN(const v1::ReleaseOutcome outcome,
                   UndoPromotion(write, publisher, ns, name.release,
                                 absl::StrCat("Revert request ", record.name.request)));
  notes.insert(notes.end(), outcome.warnings().begin(), outcome.warnings().end());
  return write.Finish("{}").status();
}

absl::Status Revert(db::Transaction& tx, const Publisher& publisher, RequestRecord& record) {
  std::vector<std::string> notes;
  absl::Status status = TryInSavepoint(tx, [&]() -> absl::Status {
    RETURN_IF_ERROR(LockResources(tx, record.targets()));
    for (int i = 0; i < record.stored.release_uids_size(); ++i) {
      RETURN_IF_ERROR(RevertRelease(tx, publisher, record, i, notes));
    }
    return absl::OkStatus();
  });
  if (status.ok()) {
    return EndRequest(tx, record, ChangeRequest::STATE_REVERTED, "", absl::StrJoin(notes, "; "));
  }
  if (IsDatabaseTrouble(status)) return status;
  const bool is_first_failure = record.request().message().empty();
  record.request().set_message(absl::StrCat("it cannot be reverted yet: ", status.message()));
  return is_first_failure ? EmitRequestEvent(tx, record, "failed", "", record.request().message())
                          : absl::OkStatus();
}

absl::Status ApplyOnTime(db::Transaction& tx, const ActionExecutor& executor,
                         RequestRecord& record) {
  const ChangeRequest& request = record.request();
  if (request.state() == ChangeRequest::STATE_PENDING) {
    return EndRequest(tx, record, ChangeRequest::STATE_FAILED, "",
                      absl::StrCat("at its time it had ", ApprovalsInForce(request), " of ",
                                   request.required_approvals(), " approvals"));
  }
  absl::Status status = Apply(tx, executor, record).status();
  if (IsDatabaseTrouble(status)) return status;
  if (!record.is_open()) return absl::OkStatus();
  return EndRequest(tx, record, ChangeRequest::STATE_FAILED, "", std::string(status.message()));
}

}  // namespace

absl::Status Reassess(db::Transaction& tx, RequestRecord& record) {
  if (!record.is_open()) return absl::OkStatus();
  ChangeRequest& request = record.request();
  ASSIGN_OR_RETURN(const std::string changed, WhatHasChanged(tx, record));
  if (!changed.empty()) {
    request.set_state(ChangeRequest::STATE_STALE);
    request.set_message(changed);
    return absl::OkStatus();
  }
  const std::vector<Scope> scopes = record.scopes();
  for (int i = 0; i < request.approvals_size(); ++i) {
    ASSIGN_OR_RETURN(const Rights rights, RightsOfUser(tx, record.stored.approver_ids(i)));
    request.mutable_approvals(i)->set_lapsed(std::ranges::any_of(
        scopes, [&](const Scope& scope) { return !rights.Allows(v1::PERMISSION_RELEASE, scope); }));
  }
  if (!request.effects().empty()) {
    ASSIGN_OR_RETURN(const int required, RequiredApprovals(tx, record.targets()));
    request.set_required_approvals(required);
  }
  const bool is_cleared =
      request.emergency() || ApprovalsInForce(request) >= request.required_approvals();
  request.set_state(is_cleared ? ChangeRequest::STATE_APPROVED : ChangeRequest::STATE_PENDING);
  return absl::OkStatus();
}

absl::Status LockAndReassess(db::Transaction& tx, RequestRecord& record) {
  if (!record.is_open()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<ResourceName> basis, BasisOf(record));
  RETURN_IF_ERROR(LockResources(tx, basis));
  RETURN_IF_ERROR(Reassess(tx, record));
  if (record.is_open()) return absl::OkStatus();
  return EmitRequestEvent(tx, record, "stale", "", record.request().message());
}

absl::StatusOr<ActionResult> Apply(db::Transaction& tx, const ActionExecutor& executor,
                                   RequestRecord& record) {
  const ChangeRequest& request = record.request();
  const Actor requester = ActorOf(record.stored.requester());
  const Clearance clearance{
      request.emergency() ? Clearance::Kind::kEmergency : Clearance::Kind::kApproved,
      record.name.str(), request.reason()};
  ActionResult done;
  const absl::Status status = TryInSavepoint(tx, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(const DraftSnapshots snapshots, LoadDraftSnapshots(tx, record.stored));
    ASSIGN_OR_RETURN(done, executor.Execute(tx, requester, request.action(), snapshots, clearance));
    return CheckAllWasReviewed(done.effects, request);
  });
  if (HasReason(status, reasons::kStaleRelease) || HasReason(status, reasons::kStaleEtag)) {
    RETURN_IF_ERROR(
        EndRequest(tx, record, ChangeRequest::STATE_STALE, "", std::string(status.message())));
  }
  RETURN_IF_ERROR(status);
  RETURN_IF_ERROR(NoteResults(tx, done, record));
  RETURN_IF_ERROR(EndRequest(tx, record, ChangeRequest::STATE_APPLIED, requester.user, ""));
  return done;
}

absl::Status RunIfDue(db::Transaction& tx, const ActionExecutor& executor, RequestRecord& record) {
  const ChangeRequest& request = record.request();
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  if (record.awaits_revert() && rpc::FromProto(request.revert_time()) <= now) {
    return Revert(tx, executor.publisher(), record);
  }
  RETURN_IF_ERROR(LockAndReassess(tx, record));
  const bool is_due = request.has_schedule_time() && rpc::FromProto(request.schedule_time()) <= now;
  return record.is_open() && is_due ? ApplyOnTime(tx, executor, record) : absl::OkStatus();
}

absl::Status EndRequest(db::Transaction& tx, RequestRecord& record, ChangeRequest::State state,
                        const std::string& user, const std::string& message) {
  record.request().set_state(state);
  record.request().set_message(message);
  return EmitRequestEvent(tx, record, StateInWords(state), user, message);
}

absl::Status EmitRequestEvent(db::Transaction& tx, const RequestRecord& record,
                              absl::string_view what, const std::string& user,
                              const std::string& message) {
  v1::Event event;
  event.set_type(absl::StrCat("request.", what));
  event.set_resource(record.name.str());
  event.set_target(record.targets().front().str());
  event.set_actor(UserNamed(user));
  event.set_message(message.empty() ? record.request().reason() : message);
  event.set_emergency(record.request().emergency());
  return Emit(tx, event);
}

std::string StateInWords(ChangeRequest::State state) {
  return absl::AsciiStrToLower(absl::StripPrefix(ChangeRequest::State_Name(state), "STATE_"));
}

}  // namespace serin::admin

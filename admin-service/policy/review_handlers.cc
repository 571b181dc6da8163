#include <algorithm>

#include "admin-service/core/lookup.h"
#include "admin-service/core/savepoint.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/policy/handlers.h"
#include "admin-service/policy/lifecycle.h"
#include "admin-service/policy/visibility.h"
#include "common/base/error.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

absl::Status WrongState(const RequestRecord& record, absl::string_view consequence) {
  const std::string& why = record.request().message();
  return Error(reasons::kRequestState, Describe(record.name), " is ",
               StateInWords(record.request().state()), ", so ", consequence,
               why.empty() ? "" : ": ", why);
}

bool IsRequester(const Read& read, const RequestRecord& record) {
  return read.actor().user_id == record.stored.requester().user_id();
}

absl::StatusOr<RequestRecord> LockToReview(Write& write, const rpc::Message& request,
                                           const std::string& name) {
  RETURN_IF_ERROR(CheckTextFields(request));
  ASSIGN_OR_RETURN(RequestRecord record, LockRequest(write.tx(), name));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
  RETURN_IF_ERROR(RequireOnAll(rights, v1::PERMISSION_RELEASE, record));
  write.SetAuditResource(record.name);
  RETURN_IF_ERROR(LockAndReassess(write.tx(), record));
  return record;
}

absl::StatusOr<v1::ChangeRequest> SaveAndShow(Write& write, const RequestRecord& record) {
  RETURN_IF_ERROR(SaveRequest(write.tx(), record));
  return ShowRequest(write, record);
}

absl::StatusOr<v1::ChangeRequest> GetChangeRequest(Read& read,
                                                   const v1::GetChangeRequestRequest& request) {
  ASSIGN_OR_RETURN(RequestRecord record, FindRequest(read.tx(), request.name()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  RETURN_IF_ERROR(RequireOnAll(rights, v1::PERMISSION_VIEW, record));
  RETURN_IF_ERROR(Reassess(read.tx(), record));
  return ShowRequest(read, record);
}

v1::ChangeRequest InBrief(const RequestRecord& record) {
  v1::ChangeRequest brief = record.request();
  brief.set_name(record.name.str());
  brief.clear_action();
  for (v1::ChangeRequest::Effect& effect : *brief.mutable_effects()) {
    effect.clear_diff();
    effect.clear_detail();
  }
  return brief;
}

absl::StatusOr<v1::ListChangeRequestsResponse> ListChangeRequests(
    Read& read, const v1::ListChangeRequestsRequest& request) {
  ASSIGN_OR_RETURN(const Scope scope, Scope::Parse(request.scope()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const auto is_in_scope = [&scope](const ResourceName& target) {
    return scope.Intersect(Scope::Of(target)).has_value();
  };
  v1::ListChangeRequestsResponse page;
  const auto add = [&](RequestRecord& record) -> absl::StatusOr<bool> {
    if (std::ranges::none_of(record.targets(), is_in_scope)) return false;
    if (!RequireOnAll(rights, v1::PERMISSION_VIEW, record).ok()) return false;
    RETURN_IF_ERROR(Reassess(read.tx(), record));
    if (!request.show_closed() && !record.is_open() && !record.awaits_revert()) return false;
    *page.add_change_requests() = InBrief(record);
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListRequestPage(read.tx(), scope.app, request, add));
  return page;
}

// Compares names, so that neither another token nor a new account of that name gets round it.
absl::Status CheckIsNoAuthor(const Read& read, const RequestRecord& record) {
  const ResourceName caller{.user = Id(read.actor().user)};
  for (const std::string& author : record.request().authors()) {
    if (ResourceName::Parse(author).value_or(ResourceName()) != caller) continue;
    return Error(reasons::kOwnChange, read.actor().user,
                 IsRequester(read, record) ? " opened " : " edited a key in ",
                 Describe(record.name), ", so another releaser has to approve it");
  }
  return absl::OkStatus();
}

absl::Status AddApproval(Write& write, const std::string& comment, RequestRecord& record) {
  if (std::ranges::count(record.stored.approver_ids(), write.actor().user_id) > 0) {
    return Error(reasons::kRequestState, write.actor().user, " has approved ",
                 Describe(record.name), " already");
  }
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(write.tx()));
  if (record.request().has_schedule_time() &&
      rpc::FromProto(record.request().schedule_time()) <= now) {
    return Error(reasons::kRequestState, "the time of ", Describe(record.name), " has passed");
  }
  record.stored.add_approver_ids(write.actor().user_id);
  v1::ChangeRequest::Approval& approval = *record.request().add_approvals();
  approval.set_approver(UserNamed(write.actor().user));
  approval.set_comment(comment);
  *approval.mutable_time() = ToTimestamp(now);
  return EmitRequestEvent(write.tx(), record, "approved", write.actor().user, comment);
}

absl::StatusOr<v1::ChangeRequest> ApproveChangeRequest(
    Write& write, const v1::ApproveChangeRequestRequest& request, const ActionExecutor& executor) {
  ASSIGN_OR_RETURN(RequestRecord record, LockToReview(write, request, request.name()));
  if (!record.is_open()) return WrongState(record, "it cannot be approved");
  RETURN_IF_ERROR(CheckIsNoAuthor(write, record));
  RETURN_IF_ERROR(AddApproval(write, request.comment(), record));
  RETURN_IF_ERROR(Reassess(write.tx(), record));
  if (record.request().state() == v1::ChangeRequest::STATE_APPROVED &&
      !record.request().has_schedule_time()) {
    absl::Status status = Apply(write.tx(), executor, record).status();
    if (IsDatabaseTrouble(status)) return status;
    record.request().set_message(std::string(status.message()));
  }
  return SaveAndShow(write, record);
}

absl::StatusOr<v1::ChangeRequest> ApplyChangeRequest(Write& write,
                                                     const v1::ApplyChangeRequestRequest& request,
                                                     const ActionExecutor& executor) {
  ASSIGN_OR_RETURN(RequestRecord record, LockToReview(write, request, request.name()));
  if (record.request().state() != v1::ChangeRequest::STATE_APPROVED) {
    return WrongState(record, "it cannot be applied");
  }
  if (record.request().has_schedule_time()) {
    return Error(reasons::kRequestState, Describe(record.name), " waits for its time, ",
                 TimeInWords(rpc::FromProto(record.request().schedule_time())));
  }
  const absl::Status status = Apply(write.tx(), executor, record).status();
  // A request that has gone stale is saved so, instead of failing the call.
  if (record.is_open() || IsDatabaseTrouble(status)) RETURN_IF_ERROR(status);
  return SaveAndShow(write, record);
}

// Without its revert the change would stay for good, which is more than was approved.
absl::Status CancelRevert(Write& write, RequestRecord& record) {
  ASSIGN_OR_RETURN(const int required, RequiredApprovals(write.tx(), record.targets()));
  if (required > 0 || record.request().emergency()) {
    return Error(reasons::kRequestState, "the revert is part of what ", Describe(record.name),
                 " was cleared for, so it stands; publish the change again after it");
  }
  record.request().clear_revert_time();
  record.request().set_message(write.actor().user + " called off the revert");
  return absl::OkStatus();
}

absl::StatusOr<v1::ChangeRequest> CloseChangeRequest(Write& write,
                                                     const v1::CloseChangeRequestRequest& request) {
  ASSIGN_OR_RETURN(RequestRecord record, LockToReview(write, request, request.name()));
  if (record.awaits_revert()) {
    RETURN_IF_ERROR(CancelRevert(write, record));
    return SaveAndShow(write, record);
  }
  if (!record.is_open()) return WrongState(record, "there is nothing to close");
  const auto state = IsRequester(write, record) ? v1::ChangeRequest::STATE_WITHDRAWN
                                                : v1::ChangeRequest::STATE_REJECTED;
  const std::string& user = write.actor().user;
  RETURN_IF_ERROR(
      EndRequest(write.tx(), record, state, user,
                 absl::StrCat(StateInWords(state), " by ", user,
                              request.comment().empty() ? "" : ": ", request.comment())));
  return SaveAndShow(write, record);
}

}  // namespace

void AddReviewHandlers(Router& router, const ActionExecutor& executor) {
  router.AddAll(GetChangeRequest, ListChangeRequests, CloseChangeRequest);
  router.Add(ApproveChangeRequest, executor);
  router.Add(ApplyChangeRequest, executor);
}

}  // namespace serin::admin

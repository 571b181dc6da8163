#include "admin-service/policy/action_executor.h"

#include <utility>

#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

// Null if it has none.
const google::protobuf::FieldDescriptor* CallFieldOf(const v1::Action& action) {
  return v1::Action::descriptor()->FindFieldByNumber(action.call_case());
}

struct StoredCall {
  static absl::StatusOr<StoredCall> In(const v1::Action& action) {
    const auto* field = CallFieldOf(action);
    if (field == nullptr) return Error(reasons::kInvalidField, "a change request needs an action");
    ASSIGN_OR_RETURN(const rpc::Method* method, rpc::MethodTaking(*field->message_type()));
    return StoredCall{method, &v1::Action::GetReflection()->GetMessage(action, field)};
  }

  const rpc::Method* method;
  const rpc::Message* request;
};

}  // namespace

absl::StatusOr<ResourceName> ActionExecutor::ResourceOf(const v1::Action& action) const {
  ASSIGN_OR_RETURN(const StoredCall call, StoredCall::In(action));
  return ResourceName::Parse(router_.MutationOf(*call.method).policy().ResourceIn(*call.request));
}

absl::StatusOr<ActionResult> ActionExecutor::Execute(db::Transaction& tx, const Actor& actor,
                                                     const v1::Action& action,
                                                     const DraftSnapshots& snapshots,
                                                     Clearance clearance) const {
  ASSIGN_OR_RETURN(const StoredCall call, StoredCall::In(action));
  const Mutation& mutation = router_.MutationOf(*call.method);
  Write write(tx, actor, call.method->full_name(), mutation.policy().ResourceIn(*call.request));
  write.set_clearance(std::move(clearance));
  const absl::StatusOr<Rights> rights = RightsOf(write);
  if (absl::IsUnauthenticated(rights.status())) {
    return Error(reasons::kPermissionDenied, "it cannot be done as ", actor.user, ": ",
                 rights.status().message());
  }
  RETURN_IF_ERROR(rights.status());
  RETURN_IF_ERROR(mutation.policy().Check(*rights, *call.request));

  ActionResult done{rpc::NewMessage(*call.method->output_type())};
  if (snapshots.empty()) {
    RETURN_IF_ERROR(mutation.handler()(write, *call.request, *done.reply));
  } else {
    ASSIGN_OR_RETURN(const v1::ReleaseOutcome outcome,
                     PublishDrafts(write, publisher_, action.publish(), snapshots));
    done.reply->CopyFrom(outcome);
  }
  ASSIGN_OR_RETURN(const std::string json, JsonForAudit(*call.request));
  ASSIGN_OR_RETURN(const int64_t revision, write.Finish(json));
  NoteRevision(revision, *done.reply);
  done.effects = write.effects();
  for (const AuditRow& row : write.audit_rows()) done.resources.push_back(row.resource);
  return done;
}

v1::Action WithoutDirectCallFields(v1::Action action) {
  const auto* field = CallFieldOf(action);
  if (field == nullptr) return action;
  rpc::Message& call = *v1::Action::GetReflection()->MutableMessage(&action, field);
  for (const char* name : {"request_id", "validate_only", "change_options"}) {
    call.GetReflection()->ClearField(&call, call.GetDescriptor()->FindFieldByName(name));
  }
  if (action.has_rollback()) action.mutable_rollback()->clear_age();
  return action;
}

std::vector<v1::Release> ReleasesIn(const rpc::Message& reply) {
  const auto* outcome = dynamic_cast<const v1::ReleaseOutcome*>(&reply);
  if (outcome == nullptr) return {};
  std::vector<v1::Release> releases;
  if (!outcome->unchanged()) releases.push_back(outcome->release());
  for (const v1::ReleaseOutcome& other : outcome->others()) {
    if (!other.unchanged()) releases.push_back(other.release());
  }
  return releases;
}

}  // namespace serin::admin

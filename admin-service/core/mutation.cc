#include "admin-service/core/mutation.h"

#include <memory>
#include <utility>
#include <vector>

#include "google/protobuf/util/json_util.h"

#include "admin-service/core/conventions.h"
#include "admin-service/core/request_log.h"
#include "admin-service/core/savepoint.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/action.h"

namespace serin::admin {
namespace {

// In the request log, goes before the name of the change request that a call opened. No serialized
// message begins with it.
constexpr char kPutOffMark = '\0';

// NOLINTNEXTLINE(misc-no-recursion): as deep as our own message types.
void ClearSensitiveFields(rpc::Message& message) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->options().GetExtension(v1::sensitive)) {
      reflection.ClearField(&message, field);
    } else if (field->message_type() != nullptr && field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        ClearSensitiveFields(*reflection.MutableRepeatedMessage(&message, field, i));
      }
    } else if (field->message_type() != nullptr) {
      ClearSensitiveFields(*reflection.MutableMessage(&message, field));
    }
  }
}

std::unique_ptr<rpc::Message> SafeToStore(const rpc::Message& message) {
  std::unique_ptr<rpc::Message> copy(message.New());
  copy->CopyFrom(message);
  ClearSensitiveFields(*copy);
  return copy;
}

// Turns a refusal for approvals or a freeze into a warning, since a preview is most useful for a
// change that has to wait.
absl::Status WarnOfClearance(const Write& write, rpc::Message& reply) {
  absl::Status cleared = CheckClearance(write.tx(), write.effects(), write.clearance().kind);
  if (!IsRefusal(cleared)) return cleared;
  if (const auto* warnings = reply.GetDescriptor()->FindFieldByName("warnings")) {
    reply.GetReflection()->AddString(&reply, warnings, std::string(cleared.message()));
  }
  return absl::OkStatus();
}

std::string ReasonGivenIn(const rpc::Message& request) {
  const std::string& reason = rpc::ChangeOptionsOf(request).reason();
  const auto* message = request.GetDescriptor()->FindFieldByName("message");
  if (!reason.empty() || message == nullptr) return reason;
  return request.GetReflection()->GetString(request, message);
}

}  // namespace

absl::StatusOr<std::string> JsonForAudit(const rpc::Message& request) {
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(*SafeToStore(request), &json);
  if (!status.ok()) return Error(reasons::kInvalidField, status.message().ToString());
  return json;
}

void NoteRevision(int64_t revision, rpc::Message& reply) {
  const auto* field = reply.GetDescriptor()->FindFieldByName("revision");
  if (field != nullptr && revision != 0) reply.GetReflection()->SetInt64(&reply, field, revision);
}

Mutation::Mutation(const rpc::Method& method, Policy policy, Handler handler,
                   std::string digest_key)
    : method_(&method),
      policy_(std::move(policy)),
      handler_(std::move(handler)),
      digest_key_(std::move(digest_key)),
      request_id_(method.input_type()->FindFieldByName("request_id")),
      validate_only_(method.input_type()->FindFieldByName("validate_only")) {}

absl::StatusOr<Mutation> Mutation::Of(const rpc::Method& method, Handler handler,
                                      std::string digest_key) {
  ASSIGN_OR_RETURN(Policy policy, Policy::Of(method));
  Mutation mutation(method, std::move(policy), std::move(handler), std::move(digest_key));
  if (mutation.request_id_ == nullptr || mutation.validate_only_ == nullptr) {
    return absl::InternalError(method.full_name() + " needs request_id and validate_only fields");
  }
  return mutation;
}

absl::StatusOr<std::string> Mutation::Run(const Call& call, const rpc::Message& request,
                                          const Mutation& create_request) const {
  const bool validate_only = request.GetReflection()->GetBool(request, validate_only_);
  ASSIGN_OR_RETURN(const std::string json, JsonForAudit(request));
  RETURN_IF_ERROR(CheckTextFields(rpc::ChangeOptionsOf(request)));
  const absl::Status roll_back = absl::CancelledError("validate_only");
  std::string reply;
  absl::Status status = call.Transact(db::Access::kWrite, [&](db::Transaction& tx) -> absl::Status {
    const Read read(tx, call.actor);
    ASSIGN_OR_RETURN(reply, validate_only ? Validate(read, request)
                                          : ApplyOnce(read, request, json, create_request));
    return validate_only ? roll_back : absl::OkStatus();
  });
  if (!status.ok() && status != roll_back) return status;
  if (!reply.starts_with(kPutOffMark)) return reply;
  const std::string name = reply.substr(1);
  return WithResource(
      Error(reasons::kRequestOpened, "nothing has changed yet: this waits for approval in ", name),
      name);
}

Write Mutation::NewWrite(const Read& read, const rpc::Message& request) const {
  Write write(read.tx(), read.actor(), method_->full_name(), policy_.ResourceIn(request));
  write.set_clearance({.reason = rpc::ChangeOptionsOf(request).reason()});
  return write;
}

absl::StatusOr<std::string> Mutation::Validate(const Read& read,
                                               const rpc::Message& request) const {
  Write write = NewWrite(read, request);
  const std::unique_ptr<rpc::Message> reply = rpc::NewMessage(*method_->output_type());
  RETURN_IF_ERROR(handler_(write, request, *reply));
  RETURN_IF_ERROR(write.CheckAgainstRestore());
  if (rpc::ChangeOptionsOf(request).if_blocked() != v1::ChangeOptions::IF_BLOCKED_EMERGENCY) {
    RETURN_IF_ERROR(WarnOfClearance(write, *reply));
  }
  ClearSensitiveFields(*reply);
  return reply->SerializeAsString();
}

absl::StatusOr<std::string> Mutation::ApplyOnce(const Read& read, const rpc::Message& request,
                                                const std::string& json,
                                                const Mutation& create_request) const {
  // Nacos users have no id to keep their requests apart.
  const Actor& actor = read.actor();
  const RequestKey key{
      actor.nacos_user.empty()
          ? method_->full_name()
          : absl::StrCat(method_->full_name(), " ", actor.nacos_environment, " ", actor.nacos_user),
      request.GetReflection()->GetString(request, request_id_)};
  const bool repeatable = !key.request_id.empty();
  if (repeatable) {
    ASSIGN_OR_RETURN(
        std::optional<std::string> earlier,
        ClaimRequest(read, key, crypto::HmacSha256(digest_key_, request.SerializeAsString())));
    if (earlier) return *std::move(earlier);
  }
  const std::unique_ptr<rpc::Message> reply = rpc::NewMessage(*method_->output_type());
  ASSIGN_OR_RETURN(const std::string waits_in,
                   ApplyOrPutOff(read, request, json, create_request, *reply));
  const auto recorded = [&waits_in](const rpc::Message& message) {
    return waits_in.empty() ? message.SerializeAsString() : kPutOffMark + waits_in;
  };
  if (repeatable) RETURN_IF_ERROR(RecordReply(read, key, recorded(*SafeToStore(*reply))));
  return recorded(*reply);
}

absl::StatusOr<std::string> Mutation::ApplyOrPutOff(const Read& read, const rpc::Message& request,
                                                    const std::string& json,
                                                    const Mutation& create_request,
                                                    rpc::Message& reply) const {
  const v1::ChangeOptions::IfBlocked if_blocked = rpc::ChangeOptionsOf(request).if_blocked();
  const bool is_emergency = if_blocked == v1::ChangeOptions::IF_BLOCKED_EMERGENCY;
  const bool may_open =
      if_blocked == v1::ChangeOptions::IF_BLOCKED_OPEN_REQUEST && !ReasonGivenIn(request).empty();
  const auto apply = [&] { return Apply(read, request, json, reply); };
  absl::Status status = is_emergency || may_open ? TryInSavepoint(read.tx(), apply) : apply();
  if (status.ok()) return "";
  const bool can_go_on = HasReason(status, reasons::kApprovalRequired)
                             ? is_emergency || may_open
                             : is_emergency && HasReason(status, reasons::kFrozen);
  if (!can_go_on) return status;

  v1::CreateChangeRequestRequest terms;
  terms.set_parent("apps/*");
  *terms.mutable_action() = rpc::AsAction(request).value_or(v1::Action());
  terms.set_reason(ReasonGivenIn(request));
  terms.set_emergency(is_emergency);
  v1::ChangeRequest opened;
  ASSIGN_OR_RETURN(const std::string terms_json, JsonForAudit(terms));
  RETURN_IF_ERROR(create_request.Apply(read, terms, terms_json, opened));
  return opened.reply().UnpackTo(&reply) ? "" : opened.name();
}

absl::Status Mutation::Apply(const Read& read, const rpc::Message& request, const std::string& json,
                             rpc::Message& reply) const {
  Write write = NewWrite(read, request);
  RETURN_IF_ERROR(handler_(write, request, reply));
  ASSIGN_OR_RETURN(const int64_t revision, write.Finish(json));
  NoteRevision(revision, reply);
  return absl::OkStatus();
}

}  // namespace serin::admin

#include "admin-service/core/mutation.h"

#include <memory>
#include <utility>
#include <vector>

#include "google/protobuf/util/json_util.h"

#include "admin-service/core/request_log.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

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

absl::StatusOr<std::string> Mutation::Run(const Call& call, const rpc::Message& request) const {
  const bool validate_only = request.GetReflection()->GetBool(request, validate_only_);
  ASSIGN_OR_RETURN(const std::string json, JsonForAudit(request));
  const absl::Status roll_back = absl::CancelledError("validate_only");
  std::string reply;
  absl::Status status = call.Transact(db::Access::kWrite, [&](db::Transaction& tx) -> absl::Status {
    Write write(tx, call.actor, method_->full_name(), policy_.ResourceIn(request));
    ASSIGN_OR_RETURN(reply, validate_only ? Validate(write, request) : Apply(write, request, json));
    return validate_only ? roll_back : absl::OkStatus();
  });
  if (!status.ok() && status != roll_back) return status;
  return reply;
}

absl::StatusOr<std::string> Mutation::Validate(Write& write, const rpc::Message& request) const {
  const std::unique_ptr<rpc::Message> reply = rpc::NewMessage(*method_->output_type());
  RETURN_IF_ERROR(handler_(write, request, *reply));
  RETURN_IF_ERROR(write.CheckAgainstRestore());
  RETURN_IF_ERROR(WarnOfClearance(write, *reply));
  ClearSensitiveFields(*reply);
  return reply->SerializeAsString();
}

absl::StatusOr<std::string> Mutation::Apply(Write& write, const rpc::Message& request,
                                            const std::string& request_json) const {
  const RequestKey key{method_->full_name(),
                       request.GetReflection()->GetString(request, request_id_)};
  const bool repeatable = !key.request_id.empty();
  if (repeatable) {
    ASSIGN_OR_RETURN(
        std::optional<std::string> earlier,
        ClaimRequest(write, key, crypto::HmacSha256(digest_key_, request.SerializeAsString())));
    if (earlier) return *std::move(earlier);
  }

  const std::unique_ptr<rpc::Message> reply = rpc::NewMessage(*method_->output_type());
  RETURN_IF_ERROR(handler_(write, request, *reply));
  ASSIGN_OR_RETURN(const int64_t revision, write.Finish(request_json));
  NoteRevision(revision, *reply);
  if (repeatable)
    RETURN_IF_ERROR(RecordReply(write, key, SafeToStore(*reply)->SerializeAsString()));
  return reply->SerializeAsString();
}

}  // namespace serin::admin

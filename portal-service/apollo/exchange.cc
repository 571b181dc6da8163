#include "portal-service/apollo/exchange.h"

#include "absl/strings/numbers.h"

#include "common/base/error.h"
#include "common/model/limits.h"
#include "portal-service/gateway/json_route.h"

namespace serin::portal {

absl::StatusOr<bool> Exchange::Flag(absl::string_view name, bool fallback) const {
  bool flag = fallback;
  if (Parameter(name).empty() || absl::SimpleAtob(Parameter(name), &flag)) return flag;
  return Error(reasons::kInvalidField, name, " must be true or false");
}

absl::StatusOr<int64_t> Exchange::Number(absl::string_view name, int64_t fallback) const {
  int64_t number = fallback;
  if (Parameter(name).empty() || (absl::SimpleAtoi(Parameter(name), &number) && number >= 0))
    return number;
  return Error(reasons::kInvalidField, name, " must be a whole number from 0");
}

absl::StatusOr<apollo::ObjectReader> Exchange::Body() {
  RETURN_IF_ERROR(CheckIsJson(parts_.request));
  RETURN_IF_ERROR(limits::CheckLength("the body", parts_.request.body, limits::kNamespaceBytes));
  absl::StatusOr<nlohmann::json> body = apollo::ParseJson(parts_.request.body);
  RETURN_IF_ERROR(Prefixed("the body", body.status()));
  body_ = *std::move(body);
  return apollo::ObjectReader(body_);
}

absl::Status Exchange::ActFor(const std::string& user) {
  // Checked here too, since only UTF-8 can be sent on.
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kUser, user));
  parts_.credential.on_behalf_of = id.str();
  ASSIGN_OR_RETURN(parts_.principal,
                   parts_.gateway.Authenticate(parts_.credential, parts_.deadline));
  parts_.principal.identity.set_via_open_api(true);
  return absl::OkStatus();
}

absl::Status Exchange::ActForOperator() {
  if (Parameter("operator").empty())
    return Error(reasons::kInvalidField, "the parameter operator is required");
  return ActFor(Parameter("operator"));
}

absl::Status Exchange::CallInto(const rpc::Message& request, rpc::Message* response) const {
  ASSIGN_OR_RETURN(const rpc::Method* method, rpc::MethodTaking(*request.GetDescriptor()));
  ASSIGN_OR_RETURN(
      const std::string reply,
      parts_.gateway.CallAs(parts_.principal, *method, request, parts_.deadline, reply_slot_));
  if (response == nullptr || response->ParseFromString(reply)) return absl::OkStatus();
  return absl::InternalError("the admin service's reply cannot be read");
}

}  // namespace serin::portal

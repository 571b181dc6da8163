#include "config-service/protocols/nacos/grpc/responder.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace serin::config::nacos_api {
namespace {

std::string ResponseTypeFor(const std::string& request_type) {
  if (request_type == "ConfigBatchListenRequest") return "ConfigChangeBatchListenResponse";
  if (request_type == "PersistentInstanceRequest") return "InstanceResponse";
  if (request_type == "ServiceQueryRequest") return "QueryServiceResponse";
  return absl::StrCat(absl::StripSuffix(request_type, "Request"), "Response");
}

// Each SDK judges by another of the three.
Json WithResult(Json fields, int error_code) {
  fields["resultCode"] = error_code == 0 ? 200 : 500;
  fields["errorCode"] = error_code;
  fields["success"] = error_code == 0;
  return fields;
}

// What Rust and Python cannot read even a failure without.
Json RequiredFieldsOf(const std::string& type) {
  if (type == "ConfigQueryResponse") return {{"lastModified", 0}, {"beta", false}};
  if (type == "ServiceListResponse") return {{"count", 0}, {"serviceNames", Json::array()}};
  if (type == "ConfigChangeBatchListenResponse") return {{"changedConfigs", Json::array()}};
  return Json::object();
}

}  // namespace

JsonParts WithField(const Json& fields, const char* name, JsonParts value) {
  std::string head = Dump(fields);
  head.back() = ',';
  return {absl::StrCat(head, "\"", name, "\":", value.head), std::move(value.shared),
          value.tail + "}"};
}

Responder::Responder(const std::string& request_type, Finish finish)
    : type_(ResponseTypeFor(request_type)), finish_(std::move(finish)) {}

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON of a failure has a fixed shape.
Responder::~Responder() {
  if (!has_answered_)
    Fail(absl::AbortedError("a later request, or the connection's end, came first"));
}

void Responder::Succeed(const Json& fields) {
  Send(type_, {Dump(WithResult(fields, 0))}, metrics::Outcome::kOk);
}

void Responder::Succeed(const Json& fields, const char* name, JsonParts value,
                        const NoteUnread& note) {
  Send(type_, WithField(WithResult(fields, 0), name, std::move(value)), metrics::Outcome::kOk,
       note);
}

void Responder::Fail(const absl::Status& error) {
  int code = 500;
  if (absl::IsInvalidArgument(error)) code = 400;
  if (absl::IsUnauthenticated(error) || absl::IsPermissionDenied(error)) code = 403;
  // Go reads its cached copy only after an ErrorResponse.
  const bool cannot_tell = type_ == "ConfigQueryResponse" && code == 500;
  SendFailure(cannot_tell ? "ErrorResponse" : type_, code, error.message(),
              metrics::OutcomeOf(error));
}

void Responder::SayConfigIsMissing() {
  SendFailure(type_, 300, "config data not exist", metrics::Outcome::kOk);
}

void Responder::FailTransport(Transport code, absl::string_view message) {
  SendFailure("ErrorResponse", static_cast<int>(code), message, metrics::Outcome::kRefused);
}

void Responder::SendFailure(const std::string& type, int code, absl::string_view message,
                            metrics::Outcome outcome) {
  Json fields = WithResult(RequiredFieldsOf(type), code);
  fields["message"] = std::string(message);
  Send(type, {Dump(fields)}, outcome);
}

void Responder::Send(const std::string& type, const JsonParts& json, metrics::Outcome outcome,
                     const NoteUnread& note) {
  if (!has_answered_.exchange(true)) finish_(FramePayload(type, json), outcome, note);
}

}  // namespace serin::config::nacos_api

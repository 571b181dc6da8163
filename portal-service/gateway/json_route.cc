#include "portal-service/gateway/json_route.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "google/protobuf/util/json_util.h"
#include "nlohmann/json.hpp"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/net/http/status.h"
#include "common/net/rpc/status.h"
#include "portal-service/gateway/json_request.h"

namespace serin::portal {
namespace {

http::Response JsonResponse(int status, std::string body) {
  return {status, "application/json", std::move(body), {{"Cache-Control", "no-store"}}};
}

http::Response ErrorResponse(int http_status, const absl::Status& status) {
  nlohmann::ordered_json body{
      {"code", absl::IsCancelled(status)
                   ? "canceled"
                   : absl::AsciiStrToLower(absl::StatusCodeToString(status.code()))},
      {"message", Shorten(status.message(), 2000)}};
  if (const std::string reason = ReasonOf(status); !reason.empty()) {
    std::string info = absl::Base64Escape(rpc::SerializedErrorInfo(status));
    std::erase(info, '=');
    nlohmann::ordered_json debug{{"reason", reason}};
    if (const std::string name = ResourceIn(status); !name.empty()) {
      debug["metadata"]["resource"] = name;
    }
    body["details"].push_back(
        {{"type", "google.rpc.ErrorInfo"}, {"value", info}, {"debug", debug}});
  }
  return JsonResponse(http_status, body.dump() + "\n");
}

absl::StatusOr<std::string> CallWithJson(const Gateway& gateway, const rpc::Method& method,
                                         const http::Request& request) {
  const auto receive = [&](const std::string& /*user*/) {
    return SerializeJsonRequest(*method.input_type(), request.body);
  };
  net::InFlight::Permit reply_slot;
  ASSIGN_OR_RETURN(const std::string bytes,
                   gateway.Call(method, Credential::Of(request), receive,
                                absl::Now() + rpc::Channel::kDefaultTimeout, reply_slot));
  const std::unique_ptr<rpc::Message> reply = rpc::NewMessage(*method.output_type());
  google::protobuf::util::JsonPrintOptions options;
  // So that an empty value or list is there to be read.
  options.always_print_primitive_fields = true;
  std::string json;
  if (!reply->ParseFromString(bytes) ||
      !google::protobuf::util::MessageToJsonString(*reply, &json, options).ok()) {
    return absl::InternalError("the admin service's reply cannot be written as JSON");
  }
  json += '\n';
  return json;
}

}  // namespace

absl::Status CheckIsJson(const http::Request& request) {
  const absl::string_view header = request.Header("Content-Type");
  const absl::string_view type = absl::StripAsciiWhitespace(header.substr(0, header.find(';')));
  if (absl::EqualsIgnoreCase(type, "application/json")) return absl::OkStatus();
  return absl::InvalidArgumentError("send `Content-Type: application/json`");
}

http::Response JsonError(const absl::Status& status) {
  return ErrorResponse(http::StatusFor(status.code()), status);
}

http::Response AnswerJson(const Gateway& gateway, const http::Request& request) {
  const rpc::Method* method = gateway.MethodAt(request.path());
  if (method == nullptr) {
    return ErrorResponse(404, absl::UnimplementedError(
                                  absl::StrCat("there is no method at ", Quote(request.path()),
                                               "; paths are like /serin.v1.AppService/ListApps")));
  }
  if (request.method != "POST") {
    http::Response response = ErrorResponse(405, absl::UnimplementedError("use POST"));
    response.headers.emplace_back("Allow", "POST");
    return response;
  }
  // A form on another site cannot send this type.
  if (const absl::Status is_json = CheckIsJson(request); !is_json.ok())
    return ErrorResponse(415, is_json);
  absl::StatusOr<std::string> reply = CallWithJson(gateway, *method, request);
  if (!reply.ok()) return JsonError(reply.status());
  return JsonResponse(200, *std::move(reply));
}

}  // namespace serin::portal

#include "common/net/rpc/status.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "serin/rpc/v1/error_details.pb.h"

namespace serin::rpc {
namespace {

constexpr const char* kErrorInfoType = "type.googleapis.com/google.rpc.ErrorInfo";

// The message is sent twice, once percent-encoded, within 8 KiB of trailers.
constexpr size_t kMostMessageBytes = 1500;

}  // namespace

std::string SerializedErrorInfo(const absl::Status& status) {
  v1::ErrorInfo info;
  info.set_reason(ReasonOf(status));
  info.set_domain("serin");
  if (const std::string name = ResourceIn(status); !name.empty()) {
    (*info.mutable_metadata())["resource"] = name;
  }
  return info.SerializeAsString();
}

grpc::Status ToGrpc(const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  const auto code = static_cast<grpc::StatusCode>(status.code());
  const std::string message = Shorten(status.message(), kMostMessageBytes);
  if (ReasonOf(status).empty()) return {code, message};

  v1::Status details;
  details.set_code(code);
  details.set_message(message);
  google::protobuf::Any& info = *details.add_details();
  info.set_type_url(kErrorInfoType);
  info.set_value(SerializedErrorInfo(status));
  return {code, message, details.SerializeAsString()};
}

absl::Status FromGrpc(const grpc::Status& status) {
  if (status.ok()) return absl::OkStatus();
  absl::Status plain(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  v1::Status details;
  if (!details.ParseFromString(status.error_details())) return plain;
  for (const google::protobuf::Any& detail : details.details()) {
    if (v1::ErrorInfo info;
        detail.type_url() == kErrorInfoType && info.ParseFromString(detail.value())) {
      return WithResource(WithReason(plain, info.reason()), (*info.mutable_metadata())["resource"]);
    }
  }
  return plain;
}

}  // namespace serin::rpc

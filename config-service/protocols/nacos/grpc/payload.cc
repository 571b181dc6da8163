#include "config-service/protocols/nacos/grpc/payload.h"

#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/util/json_util.h"
#include "utf8.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::config::nacos_api {
namespace {

template <typename Body>
google::protobuf::Message* Emplace(Message& message) {
  return &message.body.emplace<Body>();
}

// Null for a type whose body is not read.
google::protobuf::Message* BodyFor(const std::string& type, Message& message) {
  if (type == "ConnectionSetupRequest") return Emplace<wire::ConnectionSetupRequest>(message);
  if (type == "ConfigQueryRequest") return Emplace<wire::ConfigQueryRequest>(message);
  if (type == "ConfigBatchListenRequest") return Emplace<wire::ConfigBatchListenRequest>(message);
  if (type == "ConfigPublishRequest") return Emplace<wire::ConfigPublishRequest>(message);
  if (type == "ConfigRemoveRequest") return Emplace<wire::ConfigRemoveRequest>(message);
  if (type == "InstanceRequest" || type == "PersistentInstanceRequest" ||
      type == "BatchInstanceRequest") {
    return Emplace<wire::InstanceRequest>(message);
  }
  if (type == "SubscribeServiceRequest") return Emplace<wire::SubscribeServiceRequest>(message);
  if (type == "ServiceQueryRequest") return Emplace<wire::ServiceQueryRequest>(message);
  if (type == "ServiceListRequest") return Emplace<wire::ServiceListRequest>(message);
  // Some clients answer one kind of push with another's type. Java's ErrorResponse is no answer.
  if (absl::EndsWith(type, "Response") && type != "ErrorResponse")
    return Emplace<wire::Acknowledgement>(message);
  return nullptr;
}

// The tag and the length that come before `size` bytes of a field.
std::string StartOfField(int number, size_t size) {
  constexpr uint32_t kLengthDelimited = 2;
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream stream(&bytes);
    google::protobuf::io::CodedOutputStream out(&stream);
    out.WriteTag((static_cast<uint32_t>(number) << 3) | kLengthDelimited);
    out.WriteVarint64(size);
  }
  return bytes;
}

grpc::Slice SliceOver(std::shared_ptr<const std::string> text) {
  using Owner = std::shared_ptr<const std::string>;
  auto* owner = new Owner(std::move(text));
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): gRPC only reads it.
  return {const_cast<char*>((*owner)->data()), (*owner)->size(),
          [](void* held) { delete static_cast<Owner*>(held); }, owner};
}

}  // namespace

std::string Message::Header(absl::string_view name) const {
  for (const auto& [field, value] : metadata.headers()) {
    if (absl::EqualsIgnoreCase(field, name)) return value;
  }
  return "";
}

absl::StatusOr<Message> ParsePayload(const std::string& bytes) {
  wire::Payload payload;
  if (!payload.ParseFromString(bytes))
    return Error(reasons::kInvalidField, "the message is not a Payload with UTF-8 text");
  Message message{.metadata = std::move(*payload.mutable_metadata())};
  const std::string& type = message.metadata.type();
  if (type != "ConfigPublishRequest")
    RETURN_IF_ERROR(limits::CheckLength("a request", bytes, limits::kNacosRequestBytes));
  google::protobuf::Message* body = BodyFor(type, message);
  if (body == nullptr) return message;

  const std::string& json = payload.body().value();
  google::protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  if (!utf8::is_valid(json.begin(), json.end()) ||
      !google::protobuf::util::JsonStringToMessage(json, body, options).ok()) {
    return Error(reasons::kInvalidField, "the body is not the UTF-8 JSON of a ", Quote(type));
  }
  return message;
}

grpc::ByteBuffer FramePayload(const std::string& type, const JsonParts& json) {
  wire::Payload payload;
  payload.mutable_metadata()->set_type(type);
  const std::string value = StartOfField(wire::Payload::Body::kValueFieldNumber, json.size());
  const std::string body =
      StartOfField(wire::Payload::kBodyFieldNumber, value.size() + json.size());
  std::vector<grpc::Slice> slices{
      grpc::Slice(absl::StrCat(payload.SerializeAsString(), body, value, json.head))};
  if (json.shared != nullptr) slices.push_back(SliceOver(json.shared));
  if (!json.tail.empty()) slices.emplace_back(json.tail);
  return {slices.data(), slices.size()};
}

}  // namespace serin::config::nacos_api

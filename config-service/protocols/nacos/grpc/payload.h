#pragma once

#include <memory>
#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "grpcpp/support/byte_buffer.h"

#include "serin/nacos/wire.pb.h"

// The envelope of Nacos's gRPC messages: a type's name, headers, and JSON.
namespace serin::config::nacos_api {

namespace wire = nacos::wire;

// A client's message, of any type.
struct Message {
  // What has no fields that matter, or is of a type that Serin does not know.
  using Other = std::monostate;

  // In any letter case. Empty if there is none.
  std::string Header(absl::string_view name) const;

  wire::Payload::Metadata metadata;
  std::variant<Other, wire::ConnectionSetupRequest, wire::Acknowledgement, wire::ConfigQueryRequest,
               wire::ConfigBatchListenRequest, wire::ConfigPublishRequest,
               wire::ConfigRemoveRequest, wire::InstanceRequest, wire::SubscribeServiceRequest,
               wire::ServiceQueryRequest, wire::ServiceListRequest>
      body;
};

// An error never quotes the JSON, in which some clients repeat their token.
absl::StatusOr<Message> ParsePayload(const std::string& bytes);

// JSON whose middle may be shared with other clients, and is sent from where it is.
struct JsonParts {
  size_t size() const { return head.size() + (shared ? shared->size() : 0) + tail.size(); }

  std::string head;
  std::shared_ptr<const std::string> shared;
  std::string tail;
};

grpc::ByteBuffer FramePayload(const std::string& type, const JsonParts& json);

}  // namespace serin::config::nacos_api

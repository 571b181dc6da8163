#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"

// Finds services and methods in the descriptors linked into this program, so that adding a method
// to a .proto file is all it takes to route it.
namespace serin::rpc {

using Message = google::protobuf::Message;
using Method = google::protobuf::MethodDescriptor;

inline constexpr absl::string_view kManagementPackage = "serin.v1";
inline constexpr absl::string_view kInternalPackage = "serin.internal.v1";

std::vector<const Method*> MethodsIn(absl::string_view package);

// The method that takes this message. Every RPC has a request message of its own.
absl::StatusOr<const Method*> MethodTaking(const google::protobuf::Descriptor& request);

// "/serin.v1.ReleaseService/Publish": the path for gRPC and for JSON.
std::string PathOf(const Method& method);

std::unique_ptr<Message> NewMessage(const google::protobuf::Descriptor& type);

// INVALID_ARGUMENT if `bytes` are not a request for `method`.
absl::StatusOr<std::unique_ptr<Message>> ParseRequest(const Method& method,
                                                      const std::string& bytes);

}  // namespace serin::rpc

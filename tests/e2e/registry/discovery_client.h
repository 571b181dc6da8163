#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "google/protobuf/text_format.h"
#include "grpcpp/channel.h"

#include "client/stack/server.h"
#include "common/net/rpc/channel.h"
#include "serin/client/v1/discovery.grpc.pb.h"
#include "tests/e2e/registry/reply_reader.h"

namespace serin::test {

using HoldCall = ReplyReader<client::v1::Registered>;
using Subscriber = ReplyReader<client::v1::InstanceList>;

// Calls DiscoveryService at one replica, about one service. Thread-safe.
//
// Each method takes the rest of its request in text format, which may also replace the service.
class DiscoveryClient {
 public:
  DiscoveryClient(const stack::Server& replica, std::string service, std::string access_key = "")
      : service_(std::move(service)),
        access_key_(std::move(access_key)),
        stub_(client::v1::DiscoveryService::NewStub(rpc::OpenChannel(replica.address()))) {}

  absl::StatusOr<client::v1::Registered> Register(const std::string& request) const {
    return Unary(&Stub::Register, request);
  }
  absl::Status Heartbeat(const std::string& request) const {
    return Unary(&Stub::Heartbeat, request).status();
  }
  absl::StatusOr<client::v1::Registered> Deregister(const std::string& request) const {
    return Unary(&Stub::Deregister, request);
  }
  absl::StatusOr<client::v1::InstanceList> Query(const std::string& request = "") const {
    return Unary(&Stub::Query, request);
  }

  // Neither waits for a reply.
  std::unique_ptr<HoldCall> Hold(const std::string& request) const {
    return std::make_unique<HoldCall>([&](grpc::ClientContext& context) {
      return stub_->Hold(WithKey(context), Parse<client::v1::HoldRequest>(request));
    });
  }
  std::unique_ptr<Subscriber> Subscribe(const std::string& request = "") const {
    return std::make_unique<Subscriber>([&](grpc::ClientContext& context) {
      return stub_->Subscribe(WithKey(context), Parse<client::v1::QueryRequest>(request));
    });
  }

 private:
  using Stub = client::v1::DiscoveryService::Stub;

  template <typename Request>
  Request Parse(const std::string& text) const {
    Request request;
    request.mutable_service()->set_name(service_);
    if (!google::protobuf::TextFormat::MergeFromString(text, &request)) {
      throw std::invalid_argument("not a " + request.GetTypeName() + ": " + text);
    }
    return request;
  }

  grpc::ClientContext* WithKey(grpc::ClientContext& context) const {
    if (!access_key_.empty()) context.AddMetadata("authorization", "Bearer " + access_key_);
    return &context;
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const std::string& text) const {
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(absl::Now() + kPatience));
    Response response;
    RETURN_IF_ERROR(
        rpc::FromGrpc((*stub_.*method)(WithKey(context), Parse<Request>(text), &response)));
    return response;
  }

  std::string service_;
  std::string access_key_;
  std::shared_ptr<Stub> stub_;
};

}  // namespace serin::test

#include "client/cpp/replica_link.h"

#include "grpcpp/support/channel_arguments.h"

#include "client/cpp/call_queue.h"
#include "common/base/macros.h"
#include "common/model/limits.h"
#include "common/net/client/dial.h"

namespace serin::sdk {
namespace {

constexpr std::chrono::seconds kCallTimeout(2);

std::shared_ptr<grpc::Channel> OpenReplicaChannel(const std::string& address,
                                                  const std::string& ca_file) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(limits::kNamespacesPerStream * limits::kNamespaceBytes);
  arguments.SetUserAgentPrefix("serin-cpp/" SERIN_VERSION);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Replicas allow a ping every 5 s.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return dial::Dial(address, {.ca_file = ca_file}, arguments);
}

}  // namespace

absl::Status StatusOfCall(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

std::shared_ptr<grpc::Channel> Connections::To(const std::string& address,
                                               const std::string& ca_file) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(channels_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<grpc::Channel> channel = channels_[address].lock();
  if (!channel || channel->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_TRANSIENT_FAILURE) {
    channels_[address] = channel = OpenReplicaChannel(address, ca_file);
  }
  return channel;
}

ReplicaLink::Call::Call(const ReplicaLink& link)
    : cancel(link.stop_, [this] { context.TryCancel(); }) {
  if (!link.access_key_.empty()) context.AddMetadata("authorization", "Bearer " + link.access_key_);
}

absl::StatusOr<std::vector<std::string>> ReplicaLink::ListReplicas() const {
  client::v1::ConfigService::Stub service(channel_);
  Call call(*this);
  call.context.set_deadline(GrpcDeadline(Clock::now() + kCallTimeout));
  client::v1::ListReplicasResponse response;
  RETURN_IF_ERROR(StatusOfCall(service.ListReplicas(&call.context, {}, &response)));
  return std::vector(response.addresses().begin(), response.addresses().end());
}

absl::StatusOr<bool> ReplicaLink::Differs(const client::v1::Subscribe& held) const {
  client::v1::ConfigService::Stub service(channel_);
  client::v1::GetConfigRequest request;
  *request.mutable_client() = held.client();
  request.set_has_stream(true);
  request.set_revision(held.revision());
  for (const client::v1::Subscribe::Namespace& ns : held.namespaces()) {
    request.set_namespace_(ns.name());
    request.set_view_id(ns.view_id());
    Call call(*this);
    call.context.set_deadline(GrpcDeadline(Clock::now() + kCallTimeout));
    client::v1::GetConfigResponse response;
    absl::Status status = StatusOfCall(service.GetConfig(&call.context, request, &response));
    if (!status.ok() && !absl::IsNotFound(status)) return status;
    if (status.ok() ? response.has_view() : !ns.view_id().empty()) return true;
  }
  return false;
}

}  // namespace serin::sdk

#include "common/net/rpc/channel.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "grpcpp/channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/support/channel_arguments.h"

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/request.h"
#include "common/net/rpc/request_id.h"
#include "common/net/rpc/status.h"

namespace serin::rpc {

std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address, const dial::Tls& tls) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(limits::kMessageBytes);
  arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1'000);
  // Not the usual 30 s, in which a rolling update may replace every address.
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 10'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return dial::Dial(address, tls, arguments);
}

absl::Status Channel::CallInto(const Message& request, Message& response,
                               absl::Duration timeout) const {
  ASSIGN_OR_RETURN(const Method* method, MethodTaking(*request.GetDescriptor()));
  if (method->output_type() != response.GetDescriptor()) {
    return absl::InternalError(
        absl::StrCat(method->full_name(), " does not return ", response.GetTypeName()));
  }
  RETURN_IF_ERROR(
      limits::CheckCount("bytes in the request", request.ByteSizeLong(), limits::kMessageBytes));
  ASSIGN_OR_RETURN(const std::string reply,
                   CallRaw(*method, request.SerializeAsString(), {}, absl::Now() + timeout));
  if (!response.ParseFromString(reply)) {
    return absl::InternalError(absl::StrCat("the reply is not a ", response.GetTypeName()));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Channel::CallRaw(const Method& method, const std::string& request,
                                             const Headers& more_headers,
                                             absl::Time deadline) const {
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(deadline));
  if (const std::string id = RequestId::Current(); !id.empty())
    context.AddMetadata(kRequestIdHeader, id);
  context.AddMetadata(kRequestBytesHeader, absl::StrCat(request.size()));
  for (const Headers* headers : {&headers_, &more_headers}) {
    for (const auto& [name, value] : *headers) {
      // gRPC aborts the process on a text header that is not printable ASCII.
      if (!absl::EndsWith(name, "-bin") && !std::ranges::all_of(value, absl::ascii_isprint)) {
        return Error(reasons::kInvalidField, "the ", name, " header is not printable ASCII");
      }
      context.AddMetadata(name, value);
    }
  }
  grpc::CompletionQueue queue;
  grpc::ByteBuffer reply;
  grpc::Status status;
  const auto call = grpc::GenericStub(channel_).PrepareUnaryCall(&context, PathOf(method),
                                                                 ToBuffer(request), &queue);
  call->StartCall();
  call->Finish(&reply, &status, /*tag=*/&queue);
  void* tag = nullptr;
  bool finished = false;
  queue.Next(&tag, &finished);
  RETURN_IF_ERROR(FromGrpc(status));
  return FromBuffer(reply);
}

}  // namespace serin::rpc

#include "client/stack/health.h"

#include "absl/time/clock.h"
#include "google/protobuf/wrappers.pb.h"
#include "grpcpp/channel.h"
#include "grpcpp/generic/generic_stub.h"

#include "common/net/rpc/bytes.h"
#include "common/net/rpc/channel.h"

namespace serin::stack {

bool IsServing(const std::string& address, const std::string& service) {
  // An encoded grpc.health.v1.HealthCheckResponse, for which gRPC installs no C++ class.
  constexpr absl::string_view kServing = "\x08\x01";

  // A HealthCheckRequest has the same one field.
  google::protobuf::StringValue request;
  request.set_value(service);

  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + absl::Seconds(2)));
  grpc::CompletionQueue queue;
  grpc::ByteBuffer reply;
  grpc::Status status;
  // A new channel each time, since one that has failed waits before it connects again.
  grpc::GenericStub stub(rpc::OpenChannel(address));
  const auto call = stub.PrepareUnaryCall(&context, "/grpc.health.v1.Health/Check",
                                          rpc::ToBuffer(request.SerializeAsString()), &queue);
  call->StartCall();
  call->Finish(&reply, &status, /*tag=*/&queue);
  void* tag = nullptr;
  bool finished = false;
  queue.Next(&tag, &finished);
  return status.ok() && rpc::FromBuffer(reply) == kServing;
}

}  // namespace serin::stack

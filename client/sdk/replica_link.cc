#include "client/sdk/replica_link.h"

#include <system_error>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "grpcpp/alarm.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

#include "common/model/limits.h"
#include "common/status/macros.h"

namespace serin::sdk {
namespace {

constexpr std::chrono::seconds kConnectTimeout(2);
constexpr std::chrono::seconds kCallTimeout(2);
constexpr std::chrono::seconds kWriteTimeout(10);

// A channel of its own for each link, so that gRPC's back-off never adds to RetrySchedule's.
std::shared_ptr<grpc::Channel> OpenReplicaChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(limits::kNamespacesPerStream * limits::kNamespaceBytes);
  arguments.SetUserAgentPrefix("serin-cpp/" SERIN_VERSION);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Replicas allow a ping every 5 s.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

absl::Status StatusOfCall(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// On the monotonic clock, so that setting the time neither ends nor prolongs a wait.
gpr_timespec GrpcDeadline(Clock::time_point deadline) {
  if (deadline == Clock::time_point::max()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const std::chrono::nanoseconds left = deadline - Clock::now();
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(left.count(), GPR_TIMESPAN));
}

}  // namespace

ReplicaLink::Call::Call(const ReplicaLink& link)
    : cancel(link.stop_, [this] { context.TryCancel(); }) {
  if (!link.access_key_.empty()) context.AddMetadata("authorization", "Bearer " + link.access_key_);
}

ReplicaLink::ReplicaLink(const std::string& address, std::string access_key, std::stop_token stop)
    : access_key_(std::move(access_key)),
      stop_(std::move(stop)),
      service_(client::v1::ConfigService::NewStub(OpenReplicaChannel(address))) {}

absl::StatusOr<std::vector<std::string>> ReplicaLink::ListReplicas() const {
  Call call(*this);
  call.context.set_deadline(GrpcDeadline(Clock::now() + kCallTimeout));
  client::v1::ListReplicasResponse response;
  RETURN_IF_ERROR(StatusOfCall(service_->ListReplicas(&call.context, {}, &response)));
  return std::vector(response.addresses().begin(), response.addresses().end());
}

absl::StatusOr<bool> ReplicaLink::Differs(const client::v1::Subscribe& held) const {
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
    absl::Status status = StatusOfCall(service_->GetConfig(&call.context, request, &response));
    if (!status.ok() && !absl::IsNotFound(status)) return status;
    if (status.ok() ? response.has_view() : !ns.view_id().empty()) return true;
  }
  return false;
}

WatchStream::WatchStream(const ReplicaLink& link)
    : call_(link), stream_(link.service_->PrepareAsyncWatch(&call_.context, &queue_)) {
  stream_->StartCall(Begin(sending_));
}

WatchStream::~WatchStream() {
  if (!finished_) {
    call_.context.TryCancel();
    Finish().IgnoreError();
  }
  queue_.Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue_.Next(&tag, &ok);) {
  }
}

absl::Status WatchStream::Open(const client::v1::Subscribe& subscribe) {
  RETURN_IF_ERROR(AwaitSending(kConnectTimeout, "it did not answer the connection in time"));
  client::v1::WatchRequest request;
  *request.mutable_subscribe() = subscribe;
  return Write(request);
}

absl::Status WatchStream::Send(const client::v1::Report& report) {
  client::v1::WatchRequest request;
  *request.mutable_report() = report;
  return Write(request);
}

absl::StatusOr<std::optional<client::v1::WatchResponse>> WatchStream::Read(
    Clock::time_point deadline) {
  if (!std::exchange(read_begun_, true)) stream_->Read(&incoming_, Begin(reading_));
  if (!Await(reading_, deadline)) return std::nullopt;
  read_begun_ = false;
  if (!reading_.ok) return Finish();
  return std::exchange(incoming_, {});
}

void WatchStream::KeepAliveDuring(absl::FunctionRef<void()> work) {
  Operation working;
  grpc::Alarm work_done;
  work_done.Set(&queue_, GrpcDeadline(Clock::time_point::max()), Begin(working));
  const auto wait = [&] { Await(working, Clock::time_point::max()); };
  std::thread waiter;
  const absl::Cleanup finish = [&] {
    work_done.Cancel();
    if (waiter.joinable()) waiter.join();
    wait();
  };
  try {
    waiter = std::thread(wait);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // With no thread to be had, the worst that slow work costs is a new stream.
  }
  work();
}

void* WatchStream::Begin(Operation& operation) {
  operation = {.pending = true};
  return &operation;
}

bool WatchStream::Await(const Operation& operation, Clock::time_point deadline) {
  while (operation.pending) {
    void* tag = nullptr;
    bool ok = false;
    if (queue_.AsyncNext(&tag, &ok, GrpcDeadline(deadline)) != grpc::CompletionQueue::GOT_EVENT) {
      return false;
    }
    *static_cast<Operation*>(tag) = {.ok = ok};
  }
  return true;
}

absl::Status WatchStream::AwaitSending(Clock::duration patience, const char* complaint) {
  if (!Await(sending_, Clock::now() + patience)) return absl::DeadlineExceededError(complaint);
  if (sending_.ok) return absl::OkStatus();
  // gRPC holds back the call's status until every message has been read.
  while (true) RETURN_IF_ERROR(Read(Clock::time_point::max()).status());
}

absl::Status WatchStream::Write(const client::v1::WatchRequest& request) {
  stream_->Write(request, Begin(sending_));
  return AwaitSending(kWriteTimeout, "it stopped reading");
}

absl::Status WatchStream::Finish() {
  finished_ = true;
  Await(sending_, Clock::time_point::max());
  Await(reading_, Clock::time_point::max());
  grpc::Status status;
  Operation finishing;
  stream_->Finish(&status, Begin(finishing));
  Await(finishing, Clock::time_point::max());
  return status.ok() ? absl::UnavailableError("it ended the stream") : StatusOfCall(status);
}

}  // namespace serin::sdk

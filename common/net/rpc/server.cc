#include "common/net/rpc/server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <map>

#include "absl/synchronization/notification.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/resource_quota.h"

#include "common/base/macros.h"
#include "common/net/rpc/server_credentials.h"
#include "common/net/rpc/unary_service.h"
#include "common/net/server/acceptor.h"

namespace serin::rpc {
namespace {

constexpr size_t kMostReadBufferBytes = 160 * limits::kMiB;
constexpr int kIdleThreadsKept = 16;
constexpr int kKeepAliveTimeoutMs = 20'000;

// What gRPC sets on the connections that it accepts itself.
void Tune(int connection) {
  const int on = 1;
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(connection, IPPROTO_TCP, TCP_USER_TIMEOUT, &kKeepAliveTimeoutMs,
             sizeof kKeepAliveTimeoutMs);
}

}  // namespace

Server::Server(size_t max_request_bytes) : max_request_bytes_(max_request_bytes) {}

Server::~Server() { Stop(absl::ZeroDuration()); }

void Server::AddService(grpc::Service& service) { services_.push_back(&service); }

void Server::AddMethods(const std::vector<const Method*>& methods, const UnaryHandler& handler,
                        net::SlowReaders& slow_readers) {
  std::map<std::string, std::vector<const Method*>> by_service;
  for (const Method* method : methods) by_service[method->service()->full_name()].push_back(method);
  for (const auto& [name, its_own] : by_service) {
    AddService(*owned_services_.emplace_back(NewUnaryService(its_own, handler, slow_readers)));
  }
}

void Server::AddQueues(int count, std::function<void(grpc::ServerCompletionQueue&)> serve) {
  queue_count_ = count;
  serve_queue_ = std::move(serve);
}

absl::Status Server::Start(const Port& port) {
  ASSIGN_OR_RETURN(net::ListeningSocket listener, net::Listen("gRPC", port.address));
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  credentials_ = port.certificates == nullptr
                     ? grpc::InsecureServerCredentials()
                     : CredentialsFor(*port.certificates, port.client_authorities);
  // gRPC's own listener has no limit, and stops for good once the process has run out of files.
  const std::shared_ptr acceptor = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD, credentials_);
  builder.SetMaxReceiveMessageSize(static_cast<int>(max_request_bytes_));
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // Notice a dead client, and let clients probe for a dead server.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60'000);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepAliveTimeoutMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5'000);
  grpc::ResourceQuota quota;
  quota.SetMaxThreads(net::InFlight::kThreads);
  if (!owned_services_.empty()) {
    // Otherwise the window that a caller may fill before anything is read grows to many megabytes.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    // For requests that are far larger than expected: past this, gRPC cancels calls.
    quota.Resize(kMostReadBufferBytes);
  }
  builder.SetResourceQuota(quota);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleThreadsKept);
  for (grpc::Service* service : services_) builder.RegisterService(service);
  for (int i = 0; i < queue_count_; ++i) queues_.push_back(builder.AddCompletionQueue());

  server_ = builder.BuildAndStart();
  if (server_ == nullptr) return absl::InternalError("cannot start the gRPC server");
  SetServing(false);
  server_->GetHealthCheckService()->SetServingStatus("liveness", true);
  for (const auto& queue : queues_) queue_threads_.emplace_back(serve_queue_, std::ref(*queue));
  acceptor_ = std::make_unique<net::Acceptor>(
      std::move(listener), port.max_connections, [acceptor](int listening, int connection) {
        Tune(connection);
        grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters taken{listening,
                                                                                      connection};
        acceptor->HandleNewConnection(&taken);
      });
  return absl::OkStatus();
}

void Server::SetServing(bool serving) {
  server_->GetHealthCheckService()->SetServingStatus("", serving);
}

void Server::Stop(absl::Duration grace, const std::function<void()>& drain) {
  if (server_ == nullptr) return;
  acceptor_.reset();
  absl::Notification ended;
  std::thread drainer([&] {
    if (drain) drain();
    if (!ended.WaitForNotificationWithTimeout(grace))
      grpc_server_cancel_all_calls(server_->c_server());
  });
  // Its GOAWAY has each client open its next stream on a new connection, and so at another replica.
  server_->Shutdown();
  ended.Notify();
  drainer.join();
  for (std::thread& thread : queue_threads_) thread.join();
  for (const auto& queue : queues_) queue->Shutdown();
  server_.reset();
}

}  // namespace serin::rpc

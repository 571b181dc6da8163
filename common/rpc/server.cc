#include "common/rpc/server.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <deque>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/support/method_handler.h"

#include "common/metrics/request_meter.h"
#include "common/net/doorway.h"
#include "common/rpc/bytes.h"
#include "common/rpc/channel.h"
#include "common/rpc/request_id.h"
#include "common/rpc/server_credentials.h"
#include "common/rpc/status.h"

namespace serin::rpc {
namespace {

constexpr int kMostBlockingCalls = 512;
constexpr int kIdleThreadsKept = 16;
constexpr int kKeepAliveTimeoutMs = 20'000;

// What gRPC sets on the connections that it accepts itself.
void Tune(int connection) {
  const int on = 1;
  setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  setsockopt(connection, IPPROTO_TCP, TCP_USER_TIMEOUT, &kKeepAliveTimeoutMs,
             sizeof kKeepAliveTimeoutMs);
}

grpc::Status Answer(const Method& method, const UnaryHandler& handler, metrics::RequestMeter& meter,
                    grpc::ServerContext& context, const grpc::ByteBuffer& request,
                    grpc::ByteBuffer& response) {
  const auto start = metrics::RequestMeter::Clock::now();
  const auto header = [&context](absl::string_view name) {
    const auto& headers = context.client_metadata();
    const auto found = headers.find(grpc::string_ref(name.data(), name.size()));
    if (found == headers.end()) return std::string();
    return std::string(found->second.begin(), found->second.end());
  };
  const RequestId request_id(header(kRequestIdHeader));
  context.AddTrailingMetadata(kRequestIdHeader, RequestId::Current());
  const absl::Time deadline =
      std::min(absl::FromChrono(context.deadline()), absl::Now() + Channel::kDefaultTimeout);
  const absl::StatusOr<std::string> reply =
      handler({method, FromBuffer(request), deadline, header});
  meter.Count(metrics::OutcomeOf(reply.status()), start);
  if (reply.ok()) response = ToBuffer(*reply);
  return ToGrpc(reply.status());
}

// What generated code would register, built from descriptors. Unlike gRPC's generic service, it is
// listed by reflection.
class DescribedService final : public grpc::Service {
 public:
  void Add(const Method& method, const UnaryHandler& handler) {
    using Handler =
        grpc::internal::RpcMethodHandler<DescribedService, grpc::ByteBuffer, grpc::ByteBuffer>;
    metrics::RequestMeter& meter = meters_.emplace_back("grpc", PathOf(method));
    const auto answer = [&method, &meter, handler](DescribedService*, grpc::ServerContext* context,
                                                   const grpc::ByteBuffer* request,
                                                   grpc::ByteBuffer* response) {
      return Answer(method, handler, meter, *context, *request, *response);
    };
    AddMethod(new grpc::internal::RpcServiceMethod(paths_.emplace_back(PathOf(method)).c_str(),
                                                   grpc::internal::RpcMethod::NORMAL_RPC,
                                                   new Handler(answer, this)));
  }

 private:
  // gRPC keeps pointers to these.
  std::deque<std::string> paths_;
  std::deque<metrics::RequestMeter> meters_;
};

}  // namespace

Server::Server(size_t max_request_bytes) : max_request_bytes_(max_request_bytes) {}

Server::~Server() { Stop(absl::ZeroDuration()); }

void Server::AddService(grpc::Service& service) { services_.push_back(&service); }

void Server::AddMethods(const std::vector<const Method*>& methods, const UnaryHandler& handler) {
  std::map<std::string, std::unique_ptr<DescribedService>> by_name;
  for (const Method* method : methods) {
    auto& service = by_name[method->service()->full_name()];
    if (service == nullptr) service = std::make_unique<DescribedService>();
    service->Add(*method, handler);
  }
  for (auto& [name, service] : by_name) {
    AddService(*owned_services_.emplace_back(std::move(service)));
  }
}

void Server::AddQueues(int count, std::function<void(grpc::ServerCompletionQueue&)> serve) {
  queue_count_ = count;
  serve_queue_ = std::move(serve);
}

absl::Status Server::Start(const Port& port) {
  ASSIGN_OR_RETURN(net::Listener listener, net::Listen("gRPC", port.address));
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
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMostBlockingCalls));
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kIdleThreadsKept);
  for (grpc::Service* service : services_) builder.RegisterService(service);
  for (int i = 0; i < queue_count_; ++i) queues_.push_back(builder.AddCompletionQueue());

  server_ = builder.BuildAndStart();
  if (server_ == nullptr) return absl::InternalError("cannot start the gRPC server");
  SetServing(false);
  server_->GetHealthCheckService()->SetServingStatus("liveness", true);
  for (const auto& queue : queues_) queue_threads_.emplace_back(serve_queue_, std::ref(*queue));
  doorway_ = std::make_unique<net::Doorway>(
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
  doorway_.reset();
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

#include "tests/support/loads.h"

#include <array>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "grpcpp/channel.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/channel.h"
#include "common/net/rpc/status.h"
#include "tests/support/sockets.h"

namespace serin::test {
namespace {

files::Descriptor ConnectToAddress(const std::string& address) {
  return ConnectToLoopback(std::stoi(address.substr(address.rfind(':') + 1)));
}

bool SendWhole(const files::Descriptor& socket, const std::string& bytes) {
  return send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) ==
         static_cast<ssize_t>(bytes.size());
}

size_t MibInStatus(pid_t process, const std::string& field) {
  const std::string status = files::ReadFile(absl::StrCat("/proc/", process, "/status")).value();
  return std::stoul(status.substr(status.find(field) + field.size())) / 1024;
}

// With a small window, as a Java or Go client has until it has measured the network.
std::shared_ptr<grpc::Channel> NarrowChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace

Load::Load(int threads, Times times, const Job& job) {
  for (int i = 0; i < threads; ++i) {
    threads_.emplace_back([this, times, job, i] {
      do {
        const absl::Status status = job(i);
        const std::string reason = ReasonOf(status);
        ++done_;
        const absl::MutexLock lock(&mutex_);
        ++outcomes_[reason.empty() ? absl::StatusCodeToString(status.code()) : reason];
      } while (times == Times::kUntilTheEnd && !ending_);
    });
  }
}

std::map<std::string, int> Load::End() {
  ending_ = true;
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  return outcomes_;
}

Values LargeValues(int version) {
  Values values;
  for (int i = 0; i < 40; ++i) {
    values[absl::StrCat("key", i)] = absl::StrCat(version, std::string(100'000, 'v'));
  }
  return values;
}

absl::Status CallAsAStranger(const stack::Server& portal, const std::string& token,
                             const std::string& path, const std::string& request) {
  grpc::ClientContext context;
  context.AddMetadata("authorization", "Bearer " + token);
  grpc::CompletionQueue queue;
  grpc::ByteBuffer reply;
  grpc::Status status;
  const auto call = grpc::GenericStub(rpc::OpenChannel(portal.address()))
                        .PrepareUnaryCall(&context, path, rpc::ToBuffer(request), &queue);
  call->StartCall();
  call->Finish(&reply, &status, &queue);
  void* tag = nullptr;
  bool finished = false;
  queue.Next(&tag, &finished);
  return rpc::FromGrpc(status);
}

int PostJson(const stack::Server& portal, const std::string& token, const std::string& path,
             const std::string& body, bool chunked) {
  const files::Descriptor socket = ConnectToAddress(portal.http_address());
  const std::string head = absl::StrCat(
      "POST ", path, " HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\n",
      "Authorization: Bearer ", token, "\r\n",
      chunked ? absl::StrCat("Transfer-Encoding: chunked\r\n\r\n", absl::Hex(body.size()), "\r\n")
              : absl::StrCat("Content-Length: ", body.size(), "\r\n\r\n"));
  // A refusal may come before all is sent.
  if (SendWhole(socket, head) && SendAll(socket, body) && chunked) SendAll(socket, "\r\n0\r\n\r\n");
  std::array<char, 13> start{};
  if (recv(socket.get(), start.data(), start.size() - 1, MSG_WAITALL) != start.size() - 1) return 0;
  return std::stoi(&start[9]);
}

StalledReader::StalledReader(const std::string& grpc_address, const std::string& http_address,
                             const std::string& app)
    : http_(ConnectToAddress(http_address)),
      stub_(client::v1::ConfigService::NewStub(NarrowChannel(grpc_address))),
      stream_(stub_->Watch(&context_)) {
  constexpr int kFetches = 50;
  std::string fetches;
  for (int i = 0; i < kFetches; ++i)
    fetches += "GET /configs/" + app + "/default/application HTTP/1.1\r\nHost: a\r\n\r\n";
  client::v1::WatchRequest request;
  request.mutable_subscribe()->mutable_client()->set_app(app);
  request.mutable_subscribe()->add_namespaces()->set_name("application");
  if (!SendWhole(http_, fetches) || !stream_->Write(request)) {
    throw std::runtime_error("the client that never reads could not connect");
  }
}

size_t ResidentMib(pid_t process) { return MibInStatus(process, "VmRSS:"); }
size_t PeakMib(pid_t process) { return MibInStatus(process, "VmHWM:"); }

}  // namespace serin::test

#include "tests/faults/deaf_client.h"

#include <stdexcept>

#include "grpcpp/channel.h"

#include "common/rpc/channel.h"
#include "tests/faults/cable.h"
#include "tests/support/sockets.h"

namespace serin::faults {

DeafClient::DeafClient(const std::string& grpc_address, const std::string& http_address,
                       const std::string& app)
    : http_(test::ConnectToLoopback(PortIn(http_address))),
      stub_(client::v1::ConfigService::NewStub(rpc::OpenChannel(grpc_address))),
      stream_(stub_->Watch(&context_)) {
  constexpr int kFetches = 50;
  std::string fetches;
  for (int i = 0; i < kFetches; ++i)
    fetches += "GET /configs/" + app + "/default/application HTTP/1.1\r\nHost: a\r\n\r\n";
  client::v1::WatchRequest request;
  request.mutable_subscribe()->mutable_client()->set_app(app);
  request.mutable_subscribe()->add_namespaces()->set_name("application");
  if (send(http_.get(), fetches.data(), fetches.size(), MSG_NOSIGNAL) < 0 ||
      !stream_->Write(request)) {
    throw std::runtime_error("the client that never reads could not connect");
  }
}

}  // namespace serin::faults

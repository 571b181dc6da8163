#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "common/net/rpc/channel.h"

namespace boost::asio {
class thread_pool;  // NOLINT(readability-identifier-naming): Boost's name.
}  // namespace boost::asio

namespace serin::config::nacos {

// Makes operators' calls at the portal, with their own tokens: a config replica has no rights.
// Thread-safe, and never blocks.
class PortalLink {
 public:
  explicit PortalLink(rpc::Channel portal);
  // Waits for the calls under way, and drops the rest.
  ~PortalLink();

  // Calls `done` once, on another thread.
  template <typename Response, typename Request>
  void Call(const std::string& token, const Request& request,
            const std::function<void(const absl::StatusOr<Response>&)>& done) {
    Run(token, [request, done](const rpc::Channel& portal, absl::Duration timeout) {
      done(portal.Call<Response>(request, timeout));
    });
  }

 private:
  using Work = std::function<void(const rpc::Channel& portal, absl::Duration timeout)>;

  void Run(const std::string& token, Work work);

  const rpc::Channel portal_;
  std::unique_ptr<boost::asio::thread_pool> threads_;
};

}  // namespace serin::config::nacos

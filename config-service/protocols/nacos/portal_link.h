#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "common/net/rpc/channel.h"

namespace boost::asio {
class thread_pool;  // NOLINT(readability-identifier-naming): Boost's name.
}  // namespace boost::asio

namespace serin::config::nacos_api {

// Makes callers' changes at the portal, with their own tokens: a config replica has no rights.
// Thread-safe, and never blocks.
class PortalLink {
 public:
  explicit PortalLink(rpc::Channel portal);
  // Waits for the calls under way, and drops the rest.
  ~PortalLink();

  // Calls `done` once: on another thread, or at once if too much is waiting.
  template <typename Response, typename Request>
  void Call(const std::string& token, Request request,
            const std::function<void(const absl::StatusOr<Response>&)>& done) {
    const size_t bytes = request.ByteSizeLong();
    const absl::Status queued = Run(
        token, bytes,
        [request = std::move(request), done](const rpc::Channel& portal, absl::Duration timeout) {
          done(portal.Call<Response>(request, timeout));
        });
    if (!queued.ok()) done(queued);
  }

 private:
  using Work = std::function<void(const rpc::Channel& portal, absl::Duration timeout)>;

  absl::Status Run(const std::string& token, size_t bytes, Work work);

  const rpc::Channel portal_;
  std::atomic<size_t> waiting_bytes_ = 0;
  std::unique_ptr<boost::asio::thread_pool> threads_;
};

}  // namespace serin::config::nacos_api

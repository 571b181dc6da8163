#include "config-service/protocols/nacos/portal_link.h"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"

namespace serin::config::nacos_api {
namespace {

constexpr size_t kPortalThreads = 4;
constexpr size_t kMostWaitingBytes = size_t{64} << 20;
// What a call takes besides its request.
constexpr size_t kBytesOfCall = 4096;
// Counts from when a call is queued, so that a backlog behind a hung portal clears by itself.
constexpr absl::Duration kPortalTimeout = absl::Seconds(10);

}  // namespace

PortalLink::PortalLink(rpc::Channel portal)
    : portal_(std::move(portal)),
      threads_(std::make_unique<boost::asio::thread_pool>(kPortalThreads)) {}

PortalLink::~PortalLink() = default;

absl::Status PortalLink::Run(const std::string& token, size_t bytes, Work work) {
  bytes += kBytesOfCall + token.size();
  if (waiting_bytes_.fetch_add(bytes) + bytes > kMostWaitingBytes) {
    waiting_bytes_ -= bytes;
    return Error(reasons::kOverloaded, "too many changes are waiting for the portal; try again");
  }
  boost::asio::post(*threads_,
                    [this, portal = portal_.With({{"authorization", "Bearer " + token}}),
                     work = std::move(work), bytes, deadline = absl::Now() + kPortalTimeout] {
                      work(portal, deadline - absl::Now());
                      waiting_bytes_ -= bytes;
                    });
  return absl::OkStatus();
}

}  // namespace serin::config::nacos_api

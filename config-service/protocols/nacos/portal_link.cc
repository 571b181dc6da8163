#include "config-service/protocols/nacos/portal_link.h"

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <utility>

#include "absl/time/clock.h"

namespace serin::config::nacos {
namespace {

constexpr size_t kPortalThreads = 4;
// Counts from when a call is queued, so that a backlog behind a hung portal clears by itself.
constexpr absl::Duration kPortalTimeout = absl::Seconds(10);

}  // namespace

PortalLink::PortalLink(rpc::Channel portal)
    : portal_(std::move(portal)),
      threads_(std::make_unique<boost::asio::thread_pool>(kPortalThreads)) {}

PortalLink::~PortalLink() = default;

void PortalLink::Run(const std::string& token, Work work) {
  boost::asio::post(*threads_, [portal = portal_.With({{"authorization", "Bearer " + token}}),
                                work = std::move(work), deadline = absl::Now() + kPortalTimeout] {
    work(portal, deadline - absl::Now());
  });
}

}  // namespace serin::config::nacos

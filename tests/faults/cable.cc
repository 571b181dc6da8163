#include "tests/faults/cable.h"

#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <list>
#include <vector>

#include "tests/support/sockets.h"
#include "tests/support/status_matchers.h"

namespace serin::faults {
namespace {

struct End {
  explicit End(files::Descriptor connected) : socket(std::move(connected)) {
    const int yes = 1;
    setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  }

  files::Descriptor socket;
  // Nothing more is read from the other end until this has gone, so a slow reader is felt.
  std::string unsent;
};

// False once either end has gone.
bool Pass(const End& from, End& to, bool has_news) {
  if (to.unsent.empty() && has_news) {
    std::array<char, 16384> block{};
    const ssize_t count = recv(from.socket.get(), block.data(), block.size(), MSG_DONTWAIT);
    if (count <= 0) return count < 0 && errno == EAGAIN;
    to.unsent.assign(block.data(), count);
  }
  if (to.unsent.empty()) return true;
  const ssize_t count =
      send(to.socket.get(), to.unsent.data(), to.unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count > 0) to.unsent.erase(0, count);
  return count > 0 || errno == EAGAIN;
}

pollfd Interest(const End& end, const End& other) {
  const int events = (other.unsent.empty() ? POLLIN : 0) | (end.unsent.empty() ? 0 : POLLOUT);
  return {.fd = events == 0 ? -1 : end.socket.get(), .events = static_cast<int16_t>(events)};
}

}  // namespace

int PortIn(const std::string& address) { return std::stoi(address.substr(address.rfind(':') + 1)); }

Cable::Cable(const std::string& target)
    : target_port_(PortIn(target)),
      port_(test::Must(stack::Port::Reserve(0))),
      listener_(test::ListenOnLoopback(port_.number())),
      relay_([this](const std::stop_token& stop) { Relay(stop); }) {}

void Cable::Relay(const std::stop_token& stop) {
  constexpr int kMillisecondsBetweenLooksAtTheState = 20;
  std::list<std::pair<End, End>> connections;
  std::vector<pollfd> sockets;
  while (!stop.stop_requested()) {
    const State state = state_;
    if (state == State::kBlackHoled) {
      poll(nullptr, 0, kMillisecondsBetweenLooksAtTheState);
      continue;
    }
    if (state == State::kCut) connections.clear();
    sockets.assign({{.fd = listener_.get(), .events = POLLIN}});
    for (const auto& [near, far] : connections)
      sockets.insert(sockets.end(), {Interest(near, far), Interest(far, near)});
    if (poll(sockets.data(), sockets.size(), kMillisecondsBetweenLooksAtTheState) <= 0) continue;

    const pollfd* polled = &sockets.front();
    connections.remove_if([&polled](std::pair<End, End>& ends) {
      const bool near_has_news = (++polled)->revents != 0;
      const bool far_has_news = (++polled)->revents != 0;
      return !Pass(ends.first, ends.second, near_has_news) ||
             !Pass(ends.second, ends.first, far_has_news);
    });
    if (sockets.front().revents == 0) continue;
    files::Descriptor near(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (state == State::kCut || !near.valid()) continue;
    files::Descriptor far = test::ConnectToLoopback(target_port_);
    if (far.valid()) connections.emplace_back(End(std::move(near)), End(std::move(far)));
  }
}

}  // namespace serin::faults

#include "common/net/server/acceptor.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cerrno>
#include <utility>

#include "absl/time/clock.h"

namespace serin::net {
namespace {

constexpr absl::Duration kPause = absl::Milliseconds(100);

ino_t InodeOf(int descriptor) {
  struct stat facts{};
  return fstat(descriptor, &facts) == 0 ? facts.st_ino : 0;
}

}  // namespace

Acceptor::Acceptor(ListeningSocket listener, size_t max_connections, Take take)
    : listener_(std::move(listener)),
      max_connections_(max_connections),
      take_(std::move(take)),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

Acceptor::~Acceptor() {
  thread_.request_stop();
  // Wakes the poll.
  shutdown(listener_.socket.get(), SHUT_RDWR);
}

void Acceptor::Run(const std::stop_token& stop) {
  pollfd door{.fd = listener_.socket.get(), .events = POLLIN};
  while (!stop.stop_requested()) {
    const int connection = accept4(door.fd, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection < 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM)) {
      absl::SleepFor(kPause);
    } else if (connection < 0) {
      poll(&door, 1, /*timeout=*/-1);
    } else if (HasSpareDescriptors(connection) && HasRoom()) {
      inodes_[connection] = InodeOf(connection);
      take_(door.fd, connection);
    } else {
      refusals_.Increment();
      close(connection);
    }
  }
}

bool Acceptor::HasRoom() {
  if (inodes_.size() >= max_connections_ && absl::Now() >= next_count_) {
    const absl::Time start = absl::Now();
    absl::erase_if(inodes_, [](const auto& open) { return InodeOf(open.first) != open.second; });
    // So that counting takes a tenth of a core at most.
    next_count_ = start + (absl::Now() - start) * 10;
  }
  return inodes_.size() < max_connections_;
}

}  // namespace serin::net

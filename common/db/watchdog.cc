#include "common/db/watchdog.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "absl/time/clock.h"

namespace serin::db {

Watchdog::Watch::Watch(Watchdog& watchdog, int socket, absl::Time deadline)
    : watchdog_(watchdog), socket_(fcntl(socket, F_DUPFD_CLOEXEC, 0)) {
  const absl::MutexLock lock(&watchdog_.mutex_);
  watchdog_.deadlines_[socket_] = deadline;
}

Watchdog::Watch::~Watch() {
  const absl::MutexLock lock(&watchdog_.mutex_);
  watchdog_.deadlines_.erase(socket_);
  close(socket_);
}

Watchdog::Watchdog()
    : thread_([this] {
        while (!stopping_.WaitForNotificationWithTimeout(absl::Milliseconds(250))) CutOverdue();
      }) {}

void Watchdog::GiveUp() {
  const absl::MutexLock lock(&mutex_);
  given_up_ = true;
}

void Watchdog::CutOverdue() {
  const absl::Time now = absl::Now();
  const absl::MutexLock lock(&mutex_);
  for (const auto& [socket, deadline] : deadlines_) {
    if (given_up_ || deadline < now) shutdown(socket, SHUT_RDWR);
  }
}

}  // namespace serin::db

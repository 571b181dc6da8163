#include "common/db/listener.h"

#include <poll.h>

#include "absl/time/clock.h"

#include "common/base/macros.h"

namespace serin::db {
namespace {

constexpr int kListenerPauseMs = 200;

}  // namespace

Listener::Listener(Database& database, std::string channel, Callback callback)
    : database_(database),
      channel_(std::move(channel)),
      callback_(std::move(callback)),
      thread_([this](const std::stop_token& stop) {
        while (true) {
          // Whoever else uses the database reports that it cannot be reached.
          if (!database_.IsShortOfConnections()) Listen(stop).IgnoreError();
          if (stop.stop_requested()) return;
          callback_(std::nullopt);
          absl::SleepFor(absl::Milliseconds(kListenerPauseMs));
        }
      }) {}

absl::Status Listener::Listen(const std::stop_token& stop) {
  ASSIGN_OR_RETURN(Database::Lease lease,
                   database_.Take({.deadline = absl::Now() + absl::Seconds(1)}));
  lease.Discard();
  Connection& connection = *lease;
  RETURN_IF_ERROR(connection.Listen(channel_));
  callback_(std::nullopt);
  while (!stop.stop_requested() && !database_.IsShortOfConnections()) {
    ASSIGN_OR_RETURN(const std::vector<std::string> payloads, connection.TakeNotifications());
    for (const std::string& payload : payloads) callback_(payload);
    pollfd socket{.fd = connection.socket(), .events = POLLIN};
    poll(&socket, 1, kListenerPauseMs);
  }
  return absl::OkStatus();
}

}  // namespace serin::db

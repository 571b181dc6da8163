#include "tests/support/database_link.h"

#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

#include "tests/support/sockets.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

// A message from PostgreSQL is a type byte, a length that counts itself, and a body.
constexpr size_t kMessageHeaderBytes = 5;
constexpr char kNotificationResponse = 'A';
constexpr char kCommandComplete = 'C';

// Removes and returns the first message, or nothing if it is not yet whole.
std::string TakeMessage(std::string& bytes) {
  if (bytes.size() < kMessageHeaderBytes) return "";
  uint32_t length = 0;
  std::memcpy(&length, &bytes[1], sizeof length);
  const size_t size = 1 + ntohl(length);
  if (bytes.size() < size) return "";
  std::string message = bytes.substr(0, size);
  bytes.erase(0, size);
  return message;
}

// Appends what has arrived, without waiting. False once the peer has gone.
bool ReceiveInto(const files::Descriptor& socket, std::string& bytes) {
  std::array<char, 65536> block{};
  const ssize_t count = recv(socket.get(), block.data(), block.size(), MSG_DONTWAIT);
  if (count > 0) bytes.append(block.data(), count);
  return count > 0 || (count < 0 && errno == EAGAIN);
}

bool SendAll(const files::Descriptor& socket, absl::string_view bytes) {
  return send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

}  // namespace

DatabaseLink::DatabaseLink(stack::Server& service, const stack::Server& postgres)
    : database_port_(std::stoi(postgres.address().substr(postgres.address().rfind(':') + 1))),
      port_(Must(stack::Port::Reserve(0))),
      listener_(ListenOnLoopback(port_.number())),
      relay_([this](const std::stop_token& stop) { Relay(stop); }) {
  service.Stop();
  std::string& url = service.command().environment.at("SERIN_DATABASE_URL");
  absl::StrReplaceAll({{postgres.address(), port_.address()}}, &url);
  // The answer to a request for encryption is a bare byte, not a message.
  url += "?sslmode=disable&gssencmode=disable";
  Must(service.Launch());
  Must(service.WaitUntilReady());
}

void DatabaseLink::Set(State state) {
  const absl::MutexLock lock(&mutex_);
  state_ = state;
  if (state == State::kCut) connections_.clear();
}

DatabaseLink::State DatabaseLink::state() const {
  const absl::MutexLock lock(&mutex_);
  return state_;
}

void DatabaseLink::Relay(const std::stop_token& stop) {
  constexpr int kMillisecondsBetweenLooksAtTheState = 10;
  std::vector<pollfd> sockets;
  while (!stop.stop_requested()) {
    poll(sockets.data(), sockets.size(), kMillisecondsBetweenLooksAtTheState);
    sockets.clear();
    const absl::MutexLock lock(&mutex_);
    if (state_ == State::kStalled) continue;
    Accept();
    connections_.remove_if([this](Connection& connection) {
      mutex_.AssertHeld();
      return !RelayWhatArrived(connection);
    });
    sockets.push_back({.fd = listener_.get(), .events = POLLIN});
    for (const Connection& connection : connections_) {
      sockets.push_back({.fd = connection.service.get(), .events = POLLIN});
      sockets.push_back({.fd = connection.database.get(), .events = POLLIN});
    }
  }
}

void DatabaseLink::Accept() {
  pollfd waiting{.fd = listener_.get(), .events = POLLIN};
  if (poll(&waiting, 1, 0) != 1) return;
  files::Descriptor service(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (state_ == State::kCut) return;
  // Replies go out a message at a time, which Nagle's algorithm would hold up.
  const int yes = 1;
  setsockopt(service.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  connections_.push_back(
      {.service = std::move(service), .database = ConnectToLoopback(database_port_)});
}

bool DatabaseLink::RelayWhatArrived(Connection& connection) {
  std::string queries;
  if (!ReceiveInto(connection.service, queries) || !SendAll(connection.database, queries) ||
      !ReceiveInto(connection.database, connection.unfinished)) {
    return false;
  }
  while (true) {
    const std::string message = TakeMessage(connection.unfinished);
    if (message.empty()) return true;
    if (!RelayReply(connection, message)) return false;
  }
}

bool DatabaseLink::RelayReply(Connection& connection, absl::string_view message) {
  if (message[0] == kNotificationResponse && state_ == State::kLosingNotifications) return true;
  if (message[0] == kCommandComplete && state_ == State::kLosingCommitReplies) {
    const absl::string_view command = message.substr(kMessageHeaderBytes);
    if (absl::StartsWith(command, "INSERT")) connection.has_written = true;
    if (absl::StartsWith(command, "COMMIT") && connection.has_written) return false;
  }
  return SendAll(connection.service, message);
}

}  // namespace serin::test

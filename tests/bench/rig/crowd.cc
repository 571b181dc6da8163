#include "tests/bench/rig/crowd.h"

#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "tests/bench/rig/machine.h"
#include "tests/support/sockets.h"
#include "tests/support/waiting.h"

namespace serin::test {

Crowd::Crowd(const std::string& address, size_t connections)
    : poller_(epoll_create1(EPOLL_CLOEXEC)) {
  const int port = std::stoi(address.substr(address.rfind(':') + 1));
  for (size_t index = 0; index < connections; ++index) {
    const int socket = sockets_.emplace_back(ConnectToLoopback(port)).get();
    const int yes = 1;
    epoll_event event{.events = EPOLLIN, .data = {.u64 = index}};
    if (setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) != 0 ||
        epoll_ctl(poller_.get(), EPOLL_CTL_ADD, socket, &event) != 0) {
      throw std::runtime_error(absl::StrCat("cannot open connection ", index, " to ", address));
    }
  }
}

// With a reset, which leaves no port waiting for the next crowd.
Crowd::~Crowd() {
  const linger none{.l_onoff = 1, .l_linger = 0};
  for (const files::Descriptor& socket : sockets_)
    setsockopt(socket.get(), SOL_SOCKET, SO_LINGER, &none, sizeof none);
}

void Crowd::Send(size_t connection, absl::string_view bytes) const {
  if (send(sockets_[connection].get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) <
      std::ssize(bytes))
    throw std::runtime_error("the server takes no more");
}

void Crowd::Await(size_t count, std::string text) {
  awaited_ = count;
  expected_ = std::move(text);
  while (awaited_ > 0) {
    if (!ReadSome(absl::Now() + kPatience))
      throw std::runtime_error(absl::StrCat(awaited_, " of ", count, " answers did not come"));
  }
}

void Crowd::Settle() {
  AwaitQuiet([this](absl::Duration time) {
    for (const absl::Time end = absl::Now() + time; ReadSome(end);) continue;
  });
}

void Crowd::Answered(absl::string_view answer) {
  constexpr size_t kShownBytes = 300;
  if (awaited_ == 0 || !absl::StrContains(answer, expected_)) {
    Fail(absl::StrCat(awaited_ == 0 ? "one answer too many" : "an answer lacks " + expected_, ": ",
                      absl::CEscape(answer.substr(0, kShownBytes))));
  } else if (--awaited_ == 0) {
    last_answer_ = std::string(answer);
  }
}

void Crowd::Fail(std::string why) { failure_ = std::move(why); }

bool Crowd::ReadSome(absl::Time deadline) {
  static thread_local std::array<epoll_event, 256> events;
  static thread_local std::array<char, 65536> bytes;
  const int64_t wait = absl::ToInt64Milliseconds(deadline - absl::Now());
  const int ready =
      wait > 0 ? epoll_wait(poller_.get(), events.data(), events.size(), static_cast<int>(wait))
               : 0;
  for (const epoll_event& event : std::span(events.data(), std::max(ready, 0))) {
    const ssize_t size = recv(sockets_[event.data.u64].get(), bytes.data(), bytes.size(), 0);
    if (size <= 0) throw std::runtime_error("the server closed a connection");
    Receive(event.data.u64, {bytes.data(), static_cast<size_t>(size)});
  }
  if (!failure_.empty()) throw std::runtime_error(failure_);
  return ready != 0;
}

void HttpCrowd::Get(size_t connection, const std::string& target) const {
  Send(connection, absl::StrCat("GET ", target, " HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"));
}

void HttpCrowd::Receive(size_t connection, absl::string_view bytes) {
  constexpr std::string_view kLength = "Content-Length: ";
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  std::string& input = input_[connection].append(bytes.data(), bytes.size());
  const size_t head_end = input.find(kBlankLine);
  if (head_end == std::string::npos) return;
  const size_t length = input.find(kLength);
  const size_t body =
      length < head_end ? std::strtoul(&input[length + kLength.size()], nullptr, 10) : 0;
  if (input.size() < head_end + kBlankLine.size() + body) return;
  Answered(input);
  input.clear();
}

}  // namespace serin::test

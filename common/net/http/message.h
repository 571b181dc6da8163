#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
  // The target without its query.
  absl::string_view path() const { return absl::string_view(target).substr(0, target.find('?')); }
  // The target's query, without the question mark.
  absl::string_view query() const { return absl::ClippedSubstr(target, path().size() + 1); }

  // The first header of this name in any letter case, or empty.
  absl::string_view Header(absl::string_view name) const {
    for (const auto& [field, value] : headers) {
      if (absl::EqualsIgnoreCase(field, name)) return value;
    }
    return {};
  }

  // Whether the client used HTTPS, to this server or to a proxy in front of it.
  bool is_secure() const {
    return over_tls || absl::EqualsIgnoreCase(Header("X-Forwarded-Proto"), "https");
  }

  std::string method;
  // As it was on the wire.
  std::string target;
  Headers headers;
  std::string body;
  // The IP address at the other end, and a number that no other connection to this server has.
  std::string peer;
  uint64_t connection = 0;
  bool over_tls = false;
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  Headers headers;
  // If set, the rest of the body. It is sent from where it is, so many responses can share it.
  std::shared_ptr<const std::string> shared_body;
  // If set, it is called as sending begins. `disconnect` closes the connection, from any thread.
  // The result is kept until the sending ends.
  std::function<std::shared_ptr<void>(std::function<void()> disconnect)> while_sending;
};

// Why a held request stopped waiting.
enum class Interruption : uint8_t { kTimedOut, kClosed };

// A handle for answering one request. Thread-safe, and may outlive the connection and the server.
// Neither method blocks, or calls back before it returns.
class Reply {
 public:
  using OnInterruption = std::function<void(Interruption)>;

  virtual ~Reply() = default;

  // Only the first response counts.
  virtual void Send(Response response) = 0;

  // Keeps the request open, at the cost of no thread. Unless a response is sent first,
  // `interrupted` is called once on the server's thread: after `timeout`, when it should send or
  // hold again, or as soon as the connection closes. A later hold replaces this one.
  virtual void Hold(absl::Duration timeout, OnInterruption interrupted) = 0;
};

// Answers through the reply, at once or later. The request lasts only until it returns.
using Handler = std::function<void(const Request&, const std::shared_ptr<Reply>&)>;

}  // namespace serin::http

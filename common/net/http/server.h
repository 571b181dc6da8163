#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/net/http/message.h"

namespace serin::tls {
class Certificates;
}  // namespace serin::tls

namespace serin::http {

// Either a permit that the request holds until it is answered, or the response that refuses it.
using BodyAdmission = std::variant<std::shared_ptr<void>, Response>;

struct ServerOptions {
  // "host:port", with an IPv6 address in brackets.
  std::string address;
  // The most threads for a handler that blocks. With none, it runs on the thread that does all the
  // I/O.
  size_t worker_threads = 0;
  // Past these, a request gets 431, 413 and 503. Connections are also kept below the process's
  // limit on open files.
  size_t max_header_bytes = size_t{16} * 1024;
  size_t max_body_bytes = 0;
  size_t max_connections = 1024;
  // Called like the handler, before more than 16 KiB of a body is read. `bytes` is the most that
  // can come. May be empty.
  std::function<BodyAdmission(const Request& without_body, size_t bytes)> admit_body;
  // How long a request may take to arrive, and a response to be read. Longer than proxies keep an
  // idle connection, or one could send a request just as it is closed.
  absl::Duration idle_timeout = absl::Seconds(75);
  // The first segments of paths that have metrics of their own. The rest count as "other".
  std::vector<std::string> metered_paths;
  // Paths that are answered even past the limit on connections, one request a connection.
  std::vector<std::string> always_served_paths;
  // For HTTPS. They must outlive the server.
  const tls::Certificates* certificates = nullptr;
};

// An HTTP/1.1 server that runs until it is destroyed, which closes every connection. An idle
// connection costs no thread.
class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options, Handler handler);
  virtual ~Server() = default;

  // From now on each response closes its connection, so that a load balancer can choose again.
  virtual void StopKeepingAlive() = 0;
};

}  // namespace serin::http

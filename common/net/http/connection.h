#pragma once

#include <array>
#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"

#include "common/base/runtime/request_meter.h"
#include "common/net/http/server.h"
#include "common/net/server/refusals.h"
#include "common/net/server/thread_pool.h"

// Private to this folder, because Asio and Beast are slow to compile.
namespace serin::http {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::asio::ip::tcp;
using boost::system::error_code;
using Socket = asio::basic_stream_socket<tcp, asio::io_context::executor_type>;

class Connection;

// What a server's connections have in common. Replies keep it alive, so they can always post to
// `io`. Any thread may clear `keeps_alive`. The rest is for the server's thread alone.
struct Loop : std::enable_shared_from_this<Loop> {
  ServerOptions options;
  std::function<void(Request, const std::shared_ptr<Reply>&)> handle;
  absl::node_hash_map<std::string, metrics::RequestMeter> meters;
  metrics::RequestMeter other_meter{"http", "other"};
  const metrics::Counter refusals = net::RefusalsAt("connections");
  std::atomic<bool> keeps_alive = true;
  absl::flat_hash_set<Connection*> connections;
  // How many of `connections` are within max_connections.
  size_t admitted = 0;
  uint64_t last_number = 0;
  // Where input that nobody wants is read to.
  std::array<char, size_t{64} * 1024> sink{};
  asio::io_context io{1};
  std::optional<net::ThreadPool> workers;
};

// One client's requests, one at a time. It lives on the server's thread until Abort.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Socket socket, Loop& loop);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  void Start();
  void Abort();

  // Whether the request with this number is still to be answered. Respond and Hold require it.
  bool Awaits(uint64_t request) const { return awaiting_ && request == requests_; }
  void Respond(Response response);
  void Hold(absl::Duration timeout, Reply::OnInterruption interrupted);

 private:
  using Clock = std::chrono::steady_clock;
  using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Socket::executor_type>;
  using Parser = beast::http::request_parser<beast::http::string_body>;

  // A completion handler that goes on to `step` unless the operation failed.
  auto Then(void (Connection::*step)());

  // Calls `use` with what HTTP is spoken over: the socket, or TLS on it.
  template <typename Use>
  void WithStream(Use use);

  void ReadHeader();
  void TakeHeader();
  bool MustAskForBody() const;
  void AskForBody();
  void TakeAdmission(BodyAdmission admission);
  void InviteBody();
  void ReadBody();
  Request RequestSoFar() const;
  void Handle();
  void WatchForClose();
  void Fail(error_code error);
  void Refuse(int status, absl::string_view why);
  void Close();
  void CloseSocket();
  void Drain();

  void ExpireAfter(absl::Duration timeout);
  void SetTimer();
  void Expire();

  Socket socket_;
  std::unique_ptr<asio::ssl::stream<Socket&>> tls_;
  Loop& loop_;
  const uint64_t number_;
  const bool admitted_;
  std::string peer_;
  Timer timer_;
  Clock::time_point deadline_;

  beast::flat_buffer input_;
  std::unique_ptr<Parser> parser_;
  // Set once a large body has been admitted.
  std::optional<std::shared_ptr<void>> room_;
  Clock::time_point body_deadline_;
  uint64_t requests_ = 0;
  Reply::OnInterruption interrupted_;
  metrics::RequestMeter* meter_;
  // When the request had arrived. Unset once it is held.
  std::optional<Clock::time_point> start_;
  // The response being written.
  std::string head_;
  std::string body_;
  std::shared_ptr<const std::string> shared_body_;
  std::shared_ptr<void> sending_;

  bool awaiting_ = false;
  bool watching_ = false;
  bool keep_alive_ = false;
  bool head_only_ = false;
};

}  // namespace serin::http

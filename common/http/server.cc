// The only file that knows Boost.Beast.

#include "common/http/server.h"

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>
#include <optional>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace serin::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::asio::ip::tcp;
using boost::system::error_code;

// What a server's connections have in common.
struct Shared {
  ServerOptions options;
  Handler handler;
  asio::thread_pool* workers = nullptr;
  std::atomic<size_t> connections = 0;
};

// One connection. Each step holds a reference, so it lives while it has something to wait for.
// NOLINTBEGIN(misc-no-recursion): a step only schedules the next.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(tcp::socket socket, Shared& shared) : stream_(std::move(socket)), shared_(shared) {
    ++shared_.connections;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { --shared_.connections; }

  void Start() {
    if (shared_.connections > shared_.options.max_connections) {
      Refuse(503, absl::StrCat("the limit is ", shared_.options.max_connections, " connections"));
    } else {
      ReadHeader();
    }
  }

 private:
  // A completion handler that goes on to `step` unless the operation failed.
  auto Then(void (Session::*step)()) {
    return [self = shared_from_this(), step](error_code error, size_t /*bytes*/) {
      if (error) {
        self->Fail(error);
      } else {
        (*self.*step)();
      }
    };
  }

  void ReadHeader() {
    response_ = {};
    parser_ = std::make_unique<beast::http::request_parser<beast::http::string_body>>();
    parser_->header_limit(shared_.options.max_header_bytes);
    parser_->body_limit(shared_.options.max_body_bytes);
    stream_.expires_after(absl::ToChronoMilliseconds(shared_.options.idle_timeout));
    beast::http::async_read_header(stream_, buffer_, *parser_, Then(&Session::InviteBody));
  }

  // curl waits a second for this before it sends a large body.
  void InviteBody() {
    if (beast::iequals(parser_->get()[beast::http::field::expect], "100-continue")) {
      response_.result(beast::http::status::continue_);
      beast::http::async_write(stream_, response_, Then(&Session::ReadBody));
    } else {
      ReadBody();
    }
  }

  void ReadBody() { beast::http::async_read(stream_, buffer_, *parser_, Then(&Session::Handle)); }

  void Handle() {
    auto message = parser_->release();
    Request request{.method = message.method_string(),
                    .target = message.target(),
                    .body = std::move(message.body())};
    for (const auto& field : message) {
      request.headers.emplace_back(field.name_string(), field.value());
    }
    keep_alive_ = message.keep_alive();
    response_.version(message.version());
    head_only_ = message.method() == beast::http::verb::head;
    if (shared_.workers == nullptr) {
      Write(shared_.handler(request));
      return;
    }
    asio::post(*shared_.workers, [self = shared_from_this(), request = std::move(request)] {
      asio::post(self->stream_.get_executor(),
                 [self, response = self->shared_.handler(request)]() mutable {
                   self->Write(std::move(response));
                 });
    });
  }

  void Write(Response response) {
    response_.result(response.status);
    response_.keep_alive(keep_alive_);
    response_.set(beast::http::field::content_type, response.content_type);
    response_.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.content_length(response.body.size());
    if (!head_only_) response_.body() = std::move(response.body);
    stream_.expires_after(absl::ToChronoMilliseconds(shared_.options.idle_timeout));
    beast::http::async_write(stream_, response_,
                             Then(keep_alive_ ? &Session::ReadHeader : &Session::Close));
  }

  void Fail(error_code error) {
    using Kind = beast::http::error;
    if (error == Kind::body_limit) {
      Refuse(413, absl::StrCat("the limit is ", shared_.options.max_body_bytes, " bytes a body"));
    } else if (error == Kind::header_limit) {
      Refuse(431, absl::StrCat("the limit is ", shared_.options.max_header_bytes, " header bytes"));
    } else if (error.category() == error_code(Kind::bad_method).category() &&
               error != Kind::end_of_stream && error != Kind::partial_message) {
      Refuse(400, absl::StrCat("not an HTTP/1.1 request: ", error.message()));
    }
  }

  void Refuse(int status, absl::string_view why) {
    keep_alive_ = false;
    Write({.status = status, .body = absl::StrCat(why, "\n")});
  }

  // Closing with input unread would reset the connection, and the client could lose the response.
  void Close() {
    error_code ignored;
    stream_.socket().shutdown(tcp::socket::shutdown_send, ignored);
    stream_.expires_after(std::chrono::seconds(2));
    Drain();
  }

  void Drain() {
    buffer_.clear();
    stream_.async_read_some(buffer_.prepare(size_t{64} * 1024), Then(&Session::Drain));
  }

  beast::tcp_stream stream_;
  Shared& shared_;
  beast::flat_buffer buffer_;
  std::unique_ptr<beast::http::request_parser<beast::http::string_body>> parser_;
  beast::http::response<beast::http::string_body> response_;
  bool keep_alive_ = false;
  bool head_only_ = false;
};
// NOLINTEND(misc-no-recursion)

class BeastServer final : public Server {
 public:
  // Throws if it cannot listen.
  BeastServer(const std::string& host, const std::string& port, ServerOptions options,
              Handler handler)
      : shared_{std::move(options), std::move(handler)},
        acceptor_(io_, tcp::resolver(io_).resolve(host, port).begin()->endpoint()),
        pause_(io_) {
    if (shared_.options.worker_threads > 0) {
      shared_.workers = &workers_.emplace(shared_.options.worker_threads);
    }
    Accept();
    thread_ = std::thread([this] { io_.run(); });
  }

  ~BeastServer() override {
    io_.stop();
    thread_.join();
  }

 private:
  void Accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (error) {
        // Out of file descriptors, most likely: accepting again at once would spin.
        pause_.expires_after(std::chrono::milliseconds(100));
        pause_.async_wait([this](error_code /*error*/) { Accept(); });
        return;
      }
      socket.set_option(tcp::no_delay(true), error);
      std::make_shared<Session>(std::move(socket), shared_)->Start();
      Accept();
    });
  }

  // Destroyed from the bottom up: workers finish before the sessions that they answer are gone.
  Shared shared_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  std::optional<asio::thread_pool> workers_;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options, Handler handler) {
  const std::string address = options.address;
  const auto cannot_listen = [&address](absl::string_view why) {
    return absl::UnavailableError(absl::StrCat("cannot listen for HTTP on ", address, ": ", why));
  };
  const size_t colon = address.rfind(':');
  const std::string port = address.substr(colon + 1);
  if (uint32_t number = 0;
      colon == std::string::npos || !absl::SimpleAtoi(port, &number) || number > UINT16_MAX) {
    return cannot_listen("expected HOST:PORT");
  }
  const absl::string_view host = absl::string_view(address).substr(0, colon);
  try {
    return std::make_unique<BeastServer>(
        std::string(absl::StripSuffix(absl::StripPrefix(host, "["), "]")), port, std::move(options),
        std::move(handler));
  } catch (const boost::system::system_error& error) {
    return cannot_listen(error.code().message());
  }
}

}  // namespace serin::http

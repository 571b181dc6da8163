#include "common/net/http/connection.h"

#include <algorithm>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http/read.hpp>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/net/server/listening_socket.h"
#include "common/net/tls/certificates.h"

namespace serin::http {
namespace {

// Frees the connection of a handler that neither answers nor holds.
constexpr absl::Duration kLongestAnswer = absl::Minutes(5);
constexpr absl::Duration kLongestDrain = absl::Seconds(2);
constexpr size_t kUnaskedBodyBytes = size_t{16} * 1024;
constexpr size_t kLargeReadBytes = size_t{64} * 1024;
// Others may be waiting for the room that a large body has been given.
constexpr absl::Duration kLongestStall = absl::Seconds(10);

// Carries a handler's calls over to the server's thread.
class ConnectionReply final : public Reply {
 public:
  ConnectionReply(std::shared_ptr<Loop> loop, std::weak_ptr<Connection> connection,
                  uint64_t request)
      : loop_(std::move(loop)), connection_(std::move(connection)), request_(request) {}

  void Send(Response response) override {
    asio::dispatch(loop_->io, [weak = connection_, request = request_,
                               response = std::move(response)]() mutable {
      const std::shared_ptr<Connection> connection = weak.lock();
      if (connection && connection->Awaits(request)) connection->Respond(std::move(response));
    });
  }

  void Hold(absl::Duration timeout, OnInterruption interrupted) override {
    asio::dispatch(loop_->io, [&io = loop_->io, weak = connection_, request = request_, timeout,
                               interrupted = std::move(interrupted)]() mutable {
      const std::shared_ptr<Connection> connection = weak.lock();
      if (connection && connection->Awaits(request)) {
        connection->Hold(timeout, std::move(interrupted));
      } else {
        asio::post(io,
                   [interrupted = std::move(interrupted)] { interrupted(Interruption::kClosed); });
      }
    });
  }

 private:
  const std::shared_ptr<Loop> loop_;
  const std::weak_ptr<Connection> connection_;
  const uint64_t request_;
};

bool MayHaveBody(int status) { return status != 204 && status != 304; }

// The status line and the headers, with the blank line after them.
std::string HeadOf(const Response& response, bool keep_alive) {
  const auto reason = beast::http::obsolete_reason(beast::http::int_to_status(response.status));
  std::string head;
  head.reserve(192);
  absl::StrAppend(&head, "HTTP/1.1 ", response.status, " ",
                  absl::string_view(reason.data(), reason.size()),
                  "\r\nConnection: ", keep_alive ? "keep-alive" : "close", "\r\n");
  if (MayHaveBody(response.status)) {
    const size_t shared = response.shared_body ? response.shared_body->size() : 0;
    absl::StrAppend(&head, "Content-Type: ", response.content_type,
                    "\r\nContent-Length: ", response.body.size() + shared,
                    "\r\nX-Content-Type-Options: nosniff\r\n");
  }
  for (const auto& [name, value] : response.headers) {
    // A line break would let a value add headers of its own.
    absl::StrAppend(&head, name, ": ", value.substr(0, value.find_first_of("\r\n")), "\r\n");
  }
  head += "\r\n";
  return head;
}

}  // namespace

Connection::Connection(Socket socket, Loop& loop)
    : socket_(std::move(socket)),
      loop_(loop),
      number_(++loop.last_number),
      admitted_(loop.admitted < loop.options.max_connections &&
                net::HasSpareDescriptors(socket_.native_handle())),
      timer_(socket_.get_executor(), Clock::time_point::max()),
      meter_(&loop.other_meter) {
  loop_.connections.insert(this);
  if (admitted_) ++loop_.admitted;
}

Connection::~Connection() {
  loop_.connections.erase(this);
  if (admitted_) --loop_.admitted;
}

auto Connection::Then(void (Connection::*step)()) {
  return [self = shared_from_this(), step](error_code error, size_t /*bytes*/) {
    if (error || !self->socket_.is_open()) {
      self->Fail(error);
    } else {
      (*self.*step)();
    }
  };
}

template <typename Use>
void Connection::WithStream(Use use) {
  if (tls_) {
    use(*tls_);
  } else {
    use(socket_);
  }
}

void Connection::Start() {
  error_code ignored;
  std::ignore = socket_.set_option(tcp::no_delay(true), ignored);
  peer_ = socket_.remote_endpoint(ignored).address().to_string();
  if (loop_.options.certificates == nullptr) {
    ReadHeader();
    return;
  }
  tls_ = std::make_unique<asio::ssl::stream<Socket&>>(
      socket_, *loop_.options.certificates->current()->server_context);
  ExpireAfter(admitted_ ? loop_.options.idle_timeout : kLongestDrain);
  tls_->async_handshake(asio::ssl::stream_base::server, [next = Then(&Connection::ReadHeader)](
                                                            error_code error) { next(error, 0); });
}

void Connection::ReadHeader() {
  // An idle connection keeps nothing of its last response.
  sending_.reset();
  std::string().swap(head_);
  std::string().swap(body_);
  shared_body_.reset();
  head_only_ = false;
  parser_ = std::make_unique<Parser>();
  parser_->header_limit(loop_.options.max_header_bytes);
  parser_->body_limit(loop_.options.max_body_bytes);
  ExpireAfter(admitted_ ? loop_.options.idle_timeout : kLongestDrain);
  WithStream([this](auto& stream) {
    beast::http::async_read_header(
        stream, input_, *parser_,
        [this, next = Then(&Connection::TakeHeader)](error_code error, size_t bytes) {
          // Beast applies its limit to each piece that arrives, and not to their sum.
          if (!error && bytes > loop_.options.max_header_bytes)
            error = beast::http::error::header_limit;
          next(error, bytes);
        });
  });
}

void Connection::TakeHeader() {
  if (!admitted_ && std::ranges::count(loop_.options.always_served_paths,
                                       std::string(parser_->get().target())) == 0) {
    loop_.refusals.Increment();
    Refuse(503, loop_.admitted < loop_.options.max_connections
                    ? "the limit on this process's open files allows no more connections"
                    : absl::StrCat("the limit is ", loop_.options.max_connections, " connections"));
  } else if (MustAskForBody()) {
    AskForBody();
  } else {
    InviteBody();
  }
}

bool Connection::MustAskForBody() const {
  return loop_.options.admit_body && !room_ &&
         parser_->content_length().value_or(parser_->get().body().size()) > kUnaskedBodyBytes;
}

void Connection::AskForBody() {
  ExpireAfter(kLongestAnswer);
  const size_t bytes = parser_->content_length().value_or(loop_.options.max_body_bytes);
  if (!loop_.workers) {
    TakeAdmission(loop_.options.admit_body(RequestSoFar(), bytes));
    return;
  }
  loop_.workers->Post([&loop = loop_, weak = weak_from_this(), request = RequestSoFar(), bytes] {
    asio::post(loop.io, [weak, admission = loop.options.admit_body(request, bytes)]() mutable {
      const std::shared_ptr<Connection> self = weak.lock();
      if (self && self->socket_.is_open()) self->TakeAdmission(std::move(admission));
    });
  });
}

void Connection::TakeAdmission(BodyAdmission admission) {
  if (auto* refusal = std::get_if<Response>(&admission)) {
    keep_alive_ = false;
    Respond(std::move(*refusal));
    return;
  }
  room_ = std::get<std::shared_ptr<void>>(std::move(admission));
  // Beast reads no more at a time than its buffer has room for.
  input_.reserve(kLargeReadBytes);
  ExpireAfter(loop_.options.idle_timeout);
  body_deadline_ = deadline_;
  parser_->get().body().empty() ? InviteBody() : ReadBody();
}

// curl waits a second for this before it sends a large body.
void Connection::InviteBody() {
  static constexpr absl::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";
  if (!parser_->is_done() &&
      beast::iequals(parser_->get()[beast::http::field::expect], "100-continue")) {
    WithStream([this](auto& stream) {
      asio::async_write(stream, asio::buffer(kContinue.data(), kContinue.size()),
                        Then(&Connection::ReadBody));
    });
  } else {
    ReadBody();
  }
}

// A piece at a time, since a chunked body does not say how long it is.
void Connection::ReadBody() {
  if (MustAskForBody()) {
    AskForBody();
  } else if (parser_->is_done()) {
    Handle();
  } else {
    if (room_)
      ExpireAfter(std::min(kLongestStall, absl::FromChrono(body_deadline_ - Clock::now())));
    WithStream([this](auto& stream) {
      beast::http::async_read_some(stream, input_, *parser_, Then(&Connection::ReadBody));
    });
  }
}

Request Connection::RequestSoFar() const {
  const auto& message = parser_->get();
  Request request{.method = message.method_string(),
                  .target = message.target(),
                  .peer = peer_,
                  .connection = number_,
                  .over_tls = tls_ != nullptr};
  request.headers.reserve(std::distance(message.begin(), message.end()));
  for (const auto& field : message)
    request.headers.emplace_back(field.name_string(), field.value());
  return request;
}

void Connection::Handle() {
  auto& message = parser_->get();
  Request request = RequestSoFar();
  request.body = std::move(message.body());
  if (room_) input_.shrink_to_fit();
  keep_alive_ = message.keep_alive();
  head_only_ = message.method() == beast::http::verb::head;
  parser_.reset();
  const absl::string_view path = absl::StripPrefix(request.path(), "/");
  if (const auto own = loop_.meters.find(path.substr(0, path.find('/'))); own != loop_.meters.end())
    meter_ = &own->second;
  start_ = Clock::now();
  awaiting_ = true;
  ExpireAfter(kLongestAnswer);
  loop_.handle(std::move(request), std::make_shared<ConnectionReply>(
                                       loop_.shared_from_this(), weak_from_this(), ++requests_));
}

void Connection::Hold(absl::Duration timeout, Reply::OnInterruption interrupted) {
  interrupted_ = std::move(interrupted);
  start_.reset();
  input_.shrink_to_fit();
  ExpireAfter(timeout);
  if (!std::exchange(watching_, true)) WatchForClose();
}

// Only peeks, so that a pipelined request stays where it is. Under TLS, what arrives during a hold
// is taken for the alert that comes before a close.
void Connection::WatchForClose() {
  socket_.async_receive(
      asio::buffer(loop_.sink.data(), 1), Socket::message_peek,
      [self = shared_from_this(), request = requests_](error_code error, size_t /*bytes*/) {
        if ((error || self->tls_) && self->Awaits(request)) self->Abort();
      });
}

void Connection::Respond(Response response) {
  std::exchange(meter_, &loop_.other_meter)
      ->Count(metrics::OutcomeOfHttp(response.status), std::exchange(start_, std::nullopt));
  awaiting_ = false;
  interrupted_ = nullptr;
  parser_.reset();
  room_.reset();
  if (error_code ignored; std::exchange(watching_, false)) std::ignore = socket_.cancel(ignored);

  keep_alive_ = keep_alive_ && admitted_ && loop_.keeps_alive;
  head_ = HeadOf(response, keep_alive_);
  if (!head_only_ && MayHaveBody(response.status)) {
    body_ = std::move(response.body);
    shared_body_ = std::move(response.shared_body);
  }
  if (response.while_sending) {
    sending_ = response.while_sending([&io = loop_.io, weak = weak_from_this()] {
      asio::post(io, [weak] {
        if (const std::shared_ptr<Connection> self = weak.lock()) self->Abort();
      });
    });
  }
  const std::array<asio::const_buffer, 3> parts{
      asio::buffer(head_), asio::buffer(body_),
      shared_body_ ? asio::const_buffer(asio::buffer(*shared_body_)) : asio::const_buffer()};
  ExpireAfter(loop_.options.idle_timeout);
  // Asio writes 64 KiB at a turn, so a large body does not hold up other connections.
  WithStream([&](auto& stream) {
    asio::async_write(stream, parts,
                      Then(keep_alive_ ? &Connection::ReadHeader : &Connection::Close));
  });
}

void Connection::Fail(error_code error) {
  using Kind = beast::http::error;
  const bool malformed = error.category() == error_code(Kind::bad_method).category() &&
                         error != Kind::end_of_stream && error != Kind::partial_message;
  if (!malformed || !socket_.is_open()) {
    Abort();
  } else if (error == Kind::body_limit) {
    Refuse(413, absl::StrCat("the limit is ", loop_.options.max_body_bytes, " bytes a body"));
  } else if (error == Kind::header_limit) {
    Refuse(431, absl::StrCat("the limit is ", loop_.options.max_header_bytes, " header bytes"));
  } else {
    Refuse(400, absl::StrCat("not an HTTP/1.1 request: ", error.message()));
  }
}

void Connection::Refuse(int status, absl::string_view why) {
  keep_alive_ = false;
  Respond({.status = status, .body = absl::StrCat(why, "\n")});
}

void Connection::Close() {
  sending_.reset();
  if (tls_ == nullptr) {
    CloseSocket();
    return;
  }
  // Sends the closing alert without waiting for the client's, which may be behind an unread body.
  SSL_set_shutdown(tls_->native_handle(), SSL_RECEIVED_SHUTDOWN);
  tls_->async_shutdown([self = shared_from_this()](error_code /*error*/) {
    if (self->socket_.is_open()) self->CloseSocket();
  });
}

// Closing with input unread would reset the connection, and the client could lose the response.
void Connection::CloseSocket() {
  error_code ignored;
  std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
  ExpireAfter(kLongestDrain);
  Drain();
}

void Connection::Drain() {
  socket_.async_read_some(asio::buffer(loop_.sink), Then(&Connection::Drain));
}

void Connection::Abort() {
  error_code ignored;
  std::ignore = socket_.close(ignored);
  timer_.cancel();
  awaiting_ = false;
  if (const auto interrupted = std::exchange(interrupted_, nullptr))
    interrupted(Interruption::kClosed);
}

// A deadline that moves later leaves the timer alone, so a busy connection seldom touches it.
void Connection::ExpireAfter(absl::Duration timeout) {
  deadline_ = Clock::now() + absl::ToChronoNanoseconds(timeout);
  if (deadline_ < timer_.expiry()) SetTimer();
}

// The wait also keeps the connection alive while it has no I/O in progress.
void Connection::SetTimer() {
  timer_.expires_at(deadline_);
  timer_.async_wait([self = shared_from_this()](error_code error) {
    if (error || !self->socket_.is_open()) return;
    if (self->deadline_ <= Clock::now()) self->Expire();
    if (self->socket_.is_open()) self->SetTimer();
  });
}

void Connection::Expire() {
  if (const auto interrupted = std::exchange(interrupted_, nullptr)) {
    ExpireAfter(kLongestAnswer);
    interrupted(Interruption::kTimedOut);
  } else {
    Abort();
  }
}

}  // namespace serin::http

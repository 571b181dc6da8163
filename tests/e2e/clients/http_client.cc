#include "tests/e2e/clients/http_client.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include "tests/support/waiting.h"

namespace serin::test {

struct HttpClient::Socket {
  static boost::asio::io_context& Context() {
    static boost::asio::io_context context;
    return context;
  }

  // Only asynchronous operations can time out.
  template <typename Start>
  boost::system::error_code Await(Start start) {
    boost::system::error_code result;
    stream.expires_after(absl::ToChronoSeconds(kPatience));
    start([&result](boost::system::error_code error, size_t /*bytes*/) { result = error; });
    Context().restart();
    Context().run();
    return result;
  }

  boost::beast::tcp_stream stream{Context()};
  boost::beast::flat_buffer input;
};

std::ostream& operator<<(std::ostream& stream, const HttpResponse& answer) {
  return stream << answer.status << " " << answer.content_type << " " << answer.body.substr(0, 500);
}

HttpClient::HttpClient(const std::string& address)
    : address_(address), socket_(std::make_unique<Socket>()) {
  const size_t colon = address.rfind(':');
  socket_->stream.connect({boost::asio::ip::make_address(address.substr(0, colon)),
                           static_cast<uint16_t>(std::stoi(address.substr(colon + 1)))});
}

HttpClient::HttpClient(HttpClient&&) noexcept = default;
HttpClient::~HttpClient() = default;

void HttpClient::Write(const std::string& bytes) {
  boost::asio::write(socket_->stream, boost::asio::buffer(bytes));
}

void HttpClient::Ask(const std::string& target, const std::string& headers) {
  Write("GET " + target + " HTTP/1.1\r\nHost: " + address_ + "\r\n" + headers + "\r\n");
}

HttpResponse HttpClient::Receive() {
  namespace beast_http = boost::beast::http;
  beast_http::response_parser<beast_http::string_body> parser;
  parser.body_limit(UINT32_MAX);
  // Beast reads no more at a time than the buffer already has room for.
  socket_->input.reserve(size_t{64} * 1024);
  const auto error = socket_->Await(
      [&](auto done) { beast_http::async_read(socket_->stream, socket_->input, parser, done); });
  if (error) throw std::runtime_error("no answer from " + address_ + ": " + error.message());
  auto& response = parser.get();
  return {static_cast<int>(response.result_int()), response[beast_http::field::content_type],
          std::move(response.body())};
}

HttpResponse HttpClient::Get(const std::string& target, const std::string& headers) {
  Ask(target, headers);
  return Receive();
}

bool HttpClient::IsClosedNext() {
  return socket_->Await([&](auto done) {
    socket_->stream.async_read_some(socket_->input.prepare(1), done);
  }) == boost::asio::error::eof;
}

}  // namespace serin::test

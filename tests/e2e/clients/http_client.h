#pragma once

#include <memory>
#include <ostream>
#include <string>

namespace serin::test {

struct HttpResponse {
  int status = 0;
  std::string content_type;
  std::string body;
};

std::ostream& operator<<(std::ostream& stream, const HttpResponse& answer);

// One connection to a loopback "host:port", which takes one descriptor. Sending and receiving are
// apart, so one thread can hold many polls. A failure ends the test.
class HttpClient {
 public:
  explicit HttpClient(const std::string& address);
  HttpClient(HttpClient&&) noexcept;
  ~HttpClient();

  void Write(const std::string& bytes);
  // Each of `headers` ends in "\r\n".
  void Ask(const std::string& target, const std::string& headers = "");
  HttpResponse Receive();
  // Ask, then Receive.
  HttpResponse Get(const std::string& target, const std::string& headers = "");

  // Waits until the server closes the connection or sends something, and says whether it closed.
  bool IsClosedNext();

 private:
  struct Socket;

  std::string address_;
  std::unique_ptr<Socket> socket_;
};

}  // namespace serin::test

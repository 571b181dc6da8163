#pragma once

#include <cstddef>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

// Calls outside services. Only ever the host in the URL: no proxy, and no redirect.
namespace serin::outbound {

// For https. Certificates and keys are PEM text.
struct Tls {
  // The only CA certificates to trust. If empty, the system's.
  std::string authorities;
  std::string client_certificate;
  std::string client_key;
  // The name to expect in the server's certificate, if not the URL's host.
  std::string server_name;
  bool skip_verification = false;
};

struct Request {
  std::string url;
  // Each as `Name: value`.
  std::vector<std::string> headers;
  std::string body;
  absl::Duration timeout = absl::Seconds(10);
  // If false, the answer's body is not read.
  bool needs_answer_body = true;
  std::string method = "POST";
  size_t most_answer_mib = 1;
};

struct Answer {
  bool ok() const { return status >= 200 && status < 300; }

  int status = 0;
  std::string body;
};

// Makes calls one after another, over one connection for as long as the server allows.
class Session {
 public:
  explicit Session(Tls tls = {});

  // ENDPOINT_FAILED if no whole answer came. The message never has the URL's path or query, which
  // may be secrets. Gives up when `stop` is requested.
  absl::StatusOr<Answer> Call(const Request& request, const std::stop_token& stop = {});

 private:
  Tls tls_;
  // libcurl's multi handle, which keeps the connection.
  std::unique_ptr<void, void (*)(void*)> connections_;
};

// One call, on a connection of its own.
absl::StatusOr<Answer> Post(const Request& request, const std::stop_token& stop = {});

// "https://host:443", or INVALID_FIELD if `url` is not one that Post takes.
absl::StatusOr<std::string> OriginOf(const std::string& url);

// `url` with `path` added to its own, and its query kept.
std::string WithPath(absl::string_view url, absl::string_view path);

// The name in a `Name: value` line, or INVALID_FIELD if it cannot be sent as one header.
absl::StatusOr<std::string> HeaderName(absl::string_view line);

// For a value in a form.
std::string PercentEncode(absl::string_view text);

}  // namespace serin::outbound

#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

// Calls outside services. Only ever the host in the URL: no proxy, and no redirect.
namespace serin::outbound {

struct Request {
  std::string url;
  // Each as `Name: value`.
  std::vector<std::string> headers;
  std::string body;
  absl::Duration timeout = absl::Seconds(10);
  // If not, the status is the whole answer, and the body is not read.
  bool needs_answer_body = true;
};

struct Answer {
  bool ok() const { return status >= 200 && status < 300; }

  int status = 0;
  std::string body;
};

// ENDPOINT_FAILED if no whole answer of up to 1 MiB came. The message never has the URL's path or
// query, which may be secrets. Gives up at a stop.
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

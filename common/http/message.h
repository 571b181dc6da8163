#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace serin::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Request {
  // The target without its query.
  absl::string_view path() const { return absl::string_view(target).substr(0, target.find('?')); }

  // The first header of this name in any letter case, or empty.
  absl::string_view Header(absl::string_view name) const {
    for (const auto& [field, value] : headers) {
      if (absl::EqualsIgnoreCase(field, name)) return value;
    }
    return {};
  }

  std::string method;
  // As it was on the wire.
  std::string target;
  Headers headers;
  std::string body;
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  Headers headers;
};

using Handler = std::function<Response(const Request&)>;

}  // namespace serin::http

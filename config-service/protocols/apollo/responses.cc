#include "config-service/protocols/apollo/responses.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "common/net/http/status.h"

namespace serin::config::apollo {

std::string JsonString(absl::string_view text) {
  // Every answer repeats some names, and they seldom need the cost of a serializer.
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) return absl::StrCat("\"", text, "\"");
  return nlohmann::json(std::string(text))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

http::Response Json(std::string body) {
  return {.content_type = kJsonType, .body = std::move(body)};
}

http::Response NotModified() { return {.status = 304}; }

http::Response Failure(int status, absl::string_view message) {
  return {status, kJsonType,
          absl::StrCat(R"({"status":)", status, R"(,"message":)", JsonString(message), "}\n")};
}

http::Response Failure(const absl::Status& error) {
  return Failure(http::StatusFor(error.code()), error.message());
}

}  // namespace serin::config::apollo

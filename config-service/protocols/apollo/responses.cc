#include "config-service/protocols/apollo/responses.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/net/http/status.h"
#include "config-service/core/delivery/json_string.h"

namespace serin::config::apollo {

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

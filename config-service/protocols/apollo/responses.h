#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/net/http/message.h"

namespace serin::config::apollo {

inline constexpr const char* kJsonType = "application/json;charset=UTF-8";

http::Response Json(std::string body);
http::Response NotModified();
// {"status":404,"message":"..."}
http::Response Failure(int status, absl::string_view message);
http::Response Failure(const absl::Status& error);

}  // namespace serin::config::apollo

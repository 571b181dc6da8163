#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace serin {

struct LoggedCall {
  absl::string_view request_id;
  absl::string_view user;
  absl::string_view method;
  absl::string_view resource;
};

// One line on how a management call ended. It leaves out the message, which may quote a value.
void LogCall(const LoggedCall& call, const absl::Status& status);

}  // namespace serin

#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/model/api/methods.h"

namespace serin::rpc {

inline constexpr const char* kRequestIdHeader = "x-request-id";

// Names, in every service's log, the request that this thread is working on. While one lasts, the
// thread's calls through a Channel carry it.
class RequestId {
 public:
  // Takes the caller's if it is safe in a log and in a header, and otherwise makes one up.
  explicit RequestId(absl::string_view given);
  RequestId(const RequestId&) = delete;
  RequestId& operator=(const RequestId&) = delete;
  ~RequestId();

  // Empty if the thread has none.
  static std::string Current();

 private:
  std::string outer_;
};

// Changes are logged, and so are reads that fail through no fault of their caller.
bool IsWorthLogging(const Method& method, const absl::Status& status);

}  // namespace serin::rpc

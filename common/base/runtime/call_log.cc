#include "common/base/runtime/call_log.h"

#include <string>

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/runtime/log.h"

namespace serin {

void LogCall(const LoggedCall& call, const absl::Status& status) {
  const std::string reason = ReasonOf(status);
  LOG(INFO) << "request " << call.request_id << ": " << call.method
            << (call.resource.empty() ? "" : " on " + Quote(call.resource, 400))
            << (call.user.empty() ? "" : " by " + Quote(call.user)) << ": "
            << (reason.empty() ? absl::StatusCodeToString(status.code()) : reason);
}

}  // namespace serin

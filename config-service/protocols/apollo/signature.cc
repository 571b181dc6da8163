#include "config-service/protocols/apollo/signature.h"

#include "absl/strings/numbers.h"

#include "common/apollo/signature.h"
#include "common/base/crypto.h"

namespace serin::config::apollo {

Signature::Signature(const http::Request& request, absl::Time now, absl::Duration allowed_skew)
    : timestamp_(request.Header("Timestamp")) {
  int64_t milliseconds = 0;
  timely_ = absl::SimpleAtoi(timestamp_, &milliseconds) &&
            absl::AbsDuration(now - absl::FromUnixMillis(milliseconds)) < allowed_skew;
  const absl::string_view authorization = request.Header("Authorization");
  if (const size_t colon = authorization.find(':'); timely_ && colon != absl::string_view::npos) {
    target_ = request.target;
    claimed_ = std::string(authorization.substr(colon + 1));
  }
}

bool Signature::IsMadeWith(absl::string_view secret) const {
  return !claimed_.empty() &&
         crypto::SecretsEqual(claimed_, serin::apollo::Sign(secret, timestamp_, target_));
}

const char* Signature::refusal_prefix() const {
  return timely_ ? "Unauthorized"
                 : "RequestTimeTooSkewed: the Timestamp header is missing or too far from this "
                   "server's clock";
}

}  // namespace serin::config::apollo

#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/net/http/message.h"
#include "config-service/core/replica/state.h"

namespace serin::config::apollo {

// The proof of an access key that a request came with, if any. Its age is judged on arrival, so a
// long poll can show it again when the keys change.
class Signature {
 public:
  Signature(const http::Request& request, absl::Time now, absl::Duration allowed_skew);

  bool IsMadeWith(absl::string_view secret) const;

  // As Delivery::Admit, with a refusal in the words that Apollo's clients know.
  absl::StatusOr<std::string> Admit(const State& state, const Client& client) const;

 private:
  bool timely_ = false;
  std::string timestamp_;
  std::string target_;
  std::string claimed_;
};

}  // namespace serin::config::apollo

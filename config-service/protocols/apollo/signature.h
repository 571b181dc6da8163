#pragma once

#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/net/http/message.h"

namespace serin::config::apollo {

// The proof of an access key that a request came with, if any. Its age is judged on arrival, so a
// long poll can show it again when the keys change.
class Signature {
 public:
  Signature(const http::Request& request, absl::Time now, absl::Duration allowed_skew);

  bool IsMadeWith(absl::string_view secret) const;

  // What Apollo's clients expect a refusal of the request to start with.
  const char* refusal_prefix() const;

 private:
  bool timely_ = false;
  std::string timestamp_;
  std::string target_;
  std::string claimed_;
};

}  // namespace serin::config::apollo

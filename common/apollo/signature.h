#pragma once

#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"

namespace serin::apollo {

// What a client with `secret` puts after "Apollo {app}:". `target` is as it goes on the wire.
inline std::string Sign(absl::string_view secret, absl::string_view timestamp,
                        absl::string_view target) {
  return absl::Base64Escape(crypto::HmacSha1(secret, absl::StrCat(timestamp, "\n", target)));
}

}  // namespace serin::apollo

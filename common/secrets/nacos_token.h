#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/model/id.h"
#include "serin/internal/v1/nacos.pb.h"

// The access tokens that config replicas give Nacos's clients. Each holds a login, encrypted with
// the environment's key, so every replica and the admin service can read it and nothing is stored.
namespace serin::secrets {

struct NacosToken {
  Id environment;
  internal::v1::NacosLogin login;
};

// Whether `text` has the form of one.
bool IsNacosToken(absl::string_view text);

// Has only characters that need no escaping in a URL.
absl::StatusOr<std::string> SealNacosToken(const NacosToken& token);
// UNAUTHENTICATED if it has been changed, has expired, or is under a key that is gone.
absl::StatusOr<NacosToken> OpenNacosToken(absl::string_view text, absl::Time now);

}  // namespace serin::secrets

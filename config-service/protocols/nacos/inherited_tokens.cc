#include "config-service/protocols/nacos/inherited_tokens.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "common/base/crypto.h"

namespace serin::config::nacos_api {

absl::StatusOr<std::string> DecodeTokenKey(absl::string_view base64) {
  constexpr size_t kShortestKeyBytes = 32;
  // How they begin: the default, its base64, and the example in Nacos's manual.
  for (const absl::string_view known :
       {"SecretKey0123456789", "U2VjcmV0S2V5MDEyMzQ1Njc4", "VGhpc0lzTXlDdXN0b21TZWNyZXRLZXk"}) {
    if (absl::StartsWith(base64, known)) {
      return absl::InvalidArgumentError(
          "that key is published with Nacos, so anybody can make a token with it");
    }
  }
  // Nacos drops a last character that makes no whole byte.
  if (base64.size() % 4 == 1) base64.remove_suffix(1);
  std::string key;
  if (absl::Base64Unescape(base64, &key) && key.size() >= kShortestKeyBytes) return key;
  return absl::InvalidArgumentError("it must be base64 of 32 bytes or more, as Nacos has it");
}

// A header's JSON begins with `{"`.
bool IsInheritedToken(absl::string_view token) {
  return absl::StartsWith(token, "eyJ") && std::ranges::count(token, '.') == 2;
}

absl::StatusOr<std::string> UserOfInheritedToken(absl::string_view token, const std::string& key,
                                                 absl::Time now) {
  const auto refusal = [](absl::string_view why) {
    return absl::UnauthenticatedError(
        absl::StrCat("the access token is Nacos's own, and ", why, "; sign in again"));
  };
  if (key.empty()) return refusal("this config service has no --nacos_token_key_file");
  const size_t last_dot = token.rfind('.');
  // The header has no say in how it is checked.
  const auto is_signed_with = [&](int bits) {
    return crypto::SecretsEqual(
        token.substr(last_dot + 1),
        absl::WebSafeBase64Escape(crypto::HmacSha2(bits, key, token.substr(0, last_dot))));
  };
  if (std::ranges::none_of(std::array{256, 384, 512}, is_signed_with))
    return refusal("is not signed with the key in --nacos_token_key_file");

  const std::vector<absl::string_view> parts = absl::StrSplit(token, '.');
  std::string text;
  absl::WebSafeBase64Unescape(parts.at(1), &text);
  nlohmann::json claims = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!claims.is_object() || !claims["sub"].is_string() || !claims["exp"].is_number_integer())
    return refusal("names no user or no expiry");
  if (claims["exp"] < absl::ToUnixSeconds(now)) return refusal("has expired");
  return claims["sub"].get<std::string>();
}

}  // namespace serin::config::nacos_api

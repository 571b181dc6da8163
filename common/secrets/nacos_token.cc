#include "common/secrets/nacos_token.h"

#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"

namespace serin::secrets {
namespace {

// Then come the key's id and the sealed login, each in base64, with a dot between them.
constexpr absl::string_view kNacosTokenPrefix = "nacos.";
constexpr absl::string_view kNacosTokenContext = "a Nacos client's login";

}  // namespace

bool IsNacosToken(absl::string_view text) { return absl::StartsWith(text, kNacosTokenPrefix); }

absl::StatusOr<std::string> SealNacosToken(const NacosToken& token) {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, KeyIds());
  const std::string key_id = IdFor(ids.back(), token.environment);
  ASSIGN_OR_RETURN(const std::string sealed,
                   Seal(key_id, kNacosTokenContext, token.login.SerializeAsString()));
  return absl::StrCat(kNacosTokenPrefix, absl::WebSafeBase64Escape(key_id), ".",
                      absl::WebSafeBase64Escape(sealed));
}

absl::StatusOr<NacosToken> OpenNacosToken(absl::string_view text, absl::Time now) {
  const auto refusal = [](absl::string_view why) {
    return Error(reasons::kUnauthenticated, "the access token ", why, "; sign in again");
  };
  const std::vector<absl::string_view> parts = absl::StrSplit(text, absl::MaxSplits('.', 2));
  std::string key_id;
  std::string sealed;
  // Unseal takes an empty id to mean that nothing is encrypted.
  if (!IsNacosToken(text) || parts.size() != 3 || !absl::WebSafeBase64Unescape(parts[1], &key_id) ||
      !absl::WebSafeBase64Unescape(parts[2], &sealed) || EnvironmentOf(key_id).empty()) {
    return refusal("is not valid");
  }
  const absl::StatusOr<std::string> opened = Unseal(key_id, kNacosTokenContext, sealed);
  NacosToken token{.environment = EnvironmentOf(key_id)};
  if (!opened.ok() || !token.login.ParseFromString(*opened)) return refusal("is not valid");
  if (absl::FromUnixSeconds(token.login.expire_seconds()) <= now) return refusal("has expired");
  return token;
}

}  // namespace serin::secrets

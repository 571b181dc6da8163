#include "config-service/protocols/nacos/credentials.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/model/registry/names.h"
#include "common/secrets/nacos_token.h"
#include "config-service/protocols/nacos/inherited_tokens.h"

namespace serin::config::nacos_api {

Signature Signature::OfConfig(std::string timestamp, const std::string& tenant,
                              const std::string& group, bool only_listens) {
  std::vector<std::string> resources{tenant.empty() ? group : tenant + "+" + group};
  // The last is the npm client's, where it has no tenant.
  if (only_listens) resources.insert(resources.end(), {"", tenant, tenant + "+", "undefined"});
  Signature signature{.timestamp = std::move(timestamp)};
  for (const std::string& resource : resources)
    signature.texts.push_back(
        absl::StrCat(resource, resource.empty() ? "" : "+", signature.timestamp));
  return signature;
}

Signature Signature::OfNaming(const std::string& data, const std::string& group,
                              const std::string& service) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(data, absl::MaxSplits("@@", 1));
  const std::string grouped =
      absl::StrCat(group.empty() ? registry::kDefaultGroup : group, "@@", service);
  Signature signature{.timestamp = parts.first};
  if (parts.second == service || parts.second == grouped) signature.texts = {data};
  return signature;
}

Credentials Credentials::OfToken(const std::string& token, const Id& environment,
                                 const std::string& nacos_key, absl::Time now) {
  if (token.empty()) return {};
  if (IsInheritedToken(token)) {
    const absl::StatusOr<std::string> user = UserOfInheritedToken(token, nacos_key, now);
    if (!user.ok()) return Unusable(user.status().message());
    Credentials credentials;
    credentials.inherited_user_ = *user;
    credentials.problem_ =
        "a token of Nacos's own only reads and registers, as a user that a migration brought";
    return credentials;
  }
  if (!secrets::IsNacosToken(token)) {
    // It goes into a header.
    if (!std::ranges::all_of(token, absl::ascii_isprint))
      return Unusable("the access token is not valid");
    Login login;
    login.set_kind(Login::KIND_SERIN_TOKEN);
    login.set_secret(token);
    return Credentials(std::move(login));
  }
  const absl::StatusOr<secrets::NacosToken> opened = secrets::OpenNacosToken(token, now);
  if (!opened.ok()) return Unusable(opened.status().message());
  if (opened->environment != environment)
    return Unusable("the access token is for another environment");
  return Credentials(opened->login);
}

Credentials Credentials::OfUnknown(const std::string& user, const std::string& password,
                                   absl::string_view problem) {
  Credentials credentials;
  credentials.problem_ = std::string(problem);
  credentials.login_.set_kind(Login::KIND_ACCESS_KEY);
  credentials.login_.set_name(user);
  credentials.login_.set_secret(password);
  return credentials;
}

Credentials Credentials::Unusable(absl::string_view why) {
  Credentials credentials;
  credentials.problem_ = std::string(why);
  credentials.has_unusable_token_ = true;
  return credentials;
}

void Credentials::Add(const Signature& signature, absl::Time now, absl::Duration allowed_skew) {
  if (signature.value.empty()) return;
  int64_t milliseconds = 0;
  if (!signature.version.empty()) {
    problem_ = "Serin does not take v4 signatures, so leave signatureRegionId unset";
  } else if (!absl::SimpleAtoi(signature.timestamp, &milliseconds) ||
             absl::AbsDuration(now - absl::FromUnixMillis(milliseconds)) >= allowed_skew) {
    problem_ = "the signature's time is too far from this server's";
  } else {
    signature_ = signature;
    if (problem_.empty()) problem_ = "the signature is not that of a key for this request";
  }
}

// A client that is still set up for Nacos's own keys must not fail over their names.
Id Credentials::app() const {
  const bool has_key = login_.kind() == Login::KIND_ACCESS_KEY;
  return Id::Parse(IdKind::kApp, has_key ? login_.name() : signature_.app).value_or(Id());
}

std::function<bool(absl::string_view)> Credentials::proves() const {
  return [key = login_.kind() == Login::KIND_ACCESS_KEY ? login_.secret() : "",
          signature = signature_](absl::string_view secret) {
    const auto is_signed = [&](const std::string& text) {
      return crypto::SecretsEqual(signature.value,
                                  absl::Base64Escape(crypto::HmacSha1(secret, text)));
    };
    return crypto::SecretsEqual(key, secret) || std::ranges::any_of(signature.texts, is_signed);
  };
}

NacosClaim Credentials::claim() const {
  if (!inherited_user_.empty()) return {.user = inherited_user_, .is_inherited = true};
  if (login_.kind() != Login::KIND_NACOS_USER) return {};
  return {login_.name(), login_.secret()};
}

Caller Credentials::AsCaller(const std::optional<IpAddress>& address) const {
  return {app(), proves(), address, claim()};
}

NacosRequester Credentials::AsRequester(Client client) const {
  return {std::move(client), app(), proves(), claim()};
}

absl::Status Credentials::Explain(const absl::Status& error) const {
  if (!absl::IsUnauthenticated(error)) return error;
  if (login_.kind() == Login::KIND_SERIN_TOKEN && HasReason(error, reasons::kAccessKeyNeeded))
    return Prefixed("a Serin token only makes changes, and does not read or register", error);
  return problem_.empty() ? error : Prefixed(problem_, error);
}

}  // namespace serin::config::nacos_api

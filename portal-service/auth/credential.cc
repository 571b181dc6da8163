#include "portal-service/auth/credential.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace serin::portal {
namespace {

constexpr absl::string_view kCookiePrefix = "serin_session=";

}  // namespace

Credential Credential::Of(const http::Request& request) {
  Credential credential{std::string(request.Header("Authorization"))};
  if (!credential.authorization.empty() || !IsFromConsole(request)) return credential;
  for (absl::string_view cookie : absl::StrSplit(request.Header("Cookie"), ';')) {
    cookie = absl::StripAsciiWhitespace(cookie);
    if (absl::ConsumePrefix(&cookie, kCookiePrefix) &&
        std::ranges::all_of(cookie, absl::ascii_isxdigit)) {
      credential.session = std::string(cookie);
    }
  }
  return credential;
}

Credential Credential::OfBare(absl::string_view authorization) {
  const bool is_bare = !authorization.empty() && !absl::StrContains(authorization, ' ');
  return {absl::StrCat(is_bare ? "Bearer " : "", authorization)};
}

bool IsFromConsole(const http::Request& request) {
  const absl::string_view site = request.Header("Sec-Fetch-Site");
  return !request.Header("X-Serin-Console").empty() && (site.empty() || site == "same-origin");
}

bool IsFromHttpsPage(const http::Request& request) {
  return absl::StartsWith(request.Header("Origin"), "https://");
}

std::string SessionCookie(const std::string& session, bool is_https) {
  return absl::StrCat(kCookiePrefix, session, "; Path=/; HttpOnly; SameSite=Strict",
                      is_https ? "; Secure" : "", session.empty() ? "; Max-Age=0" : "");
}

}  // namespace serin::portal

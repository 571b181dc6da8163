#pragma once

#include <string>

#include "common/net/http/message.h"

namespace serin::portal {

// The token or console session that a call came with.
struct Credential {
  // The header wins. The cookie counts only in a request that the console's own script has made.
  static Credential Of(const http::Request& request);
  // For a header in which the token may stand alone, as Apollo's tools send it.
  static Credential OfBare(absl::string_view authorization);

  // The value of an `authorization` header.
  std::string authorization;
  std::string session;
  // A user whom the caller has named. It is recorded, and gives no rights.
  std::string on_behalf_of;
};

// Whether the request has the console's own header. A page of another origin cannot send it, since
// the portal answers no preflight request.
bool IsFromConsole(const http::Request& request);

// Whether the calling page was loaded over HTTPS. The browser says so itself, even behind a proxy
// that ends TLS.
bool IsFromHttpsPage(const http::Request& request);

// The value of a Set-Cookie header. An empty `session` takes the cookie away.
std::string SessionCookie(const std::string& session, bool is_https);

}  // namespace serin::portal

#pragma once

#include <string>

#include "common/net/http/message.h"

namespace serin::portal {

// What a call came with.
struct Credential {
  // The header wins. The cookie counts only in a request that the console's own script has made.
  static Credential Of(const http::Request& request);
  // For a header in which the token may stand alone, as Apollo's tools send it.
  static Credential OfBare(absl::string_view authorization);

  // The value of an `authorization` header.
  std::string authorization;
  std::string session;
  // As in Identity.
  std::string on_behalf_of;
};

// A page of another origin cannot send the header that this asks for, since the portal answers no
// preflight request.
bool IsFromConsole(const http::Request& request);

// The browser says so itself, even behind a proxy that ends TLS.
bool IsFromHttpsPage(const http::Request& request);

// The value of a Set-Cookie header. An empty `session` takes the cookie away.
std::string SessionCookie(const std::string& session, bool is_https);

}  // namespace serin::portal

#pragma once

#include <string>

#include "common/http/message.h"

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

// The Set-Cookie header that answers `request`. An empty `session` takes the cookie away.
std::string SessionCookie(const http::Request& request, const std::string& session);

}  // namespace serin::portal

#pragma once

#include <optional>

#include "portal-service/auth/admin_client.h"
#include "portal-service/console/pages.h"

namespace serin::portal {

// Answers `/` and all under `/console`: pages, signing in and signing out. Unset for other paths.
std::optional<http::Response> AnswerConsole(const Pages& pages, const AdminClient& admin,
                                            const http::Request& request);

}  // namespace serin::portal

#include "portal-service/console/routes.h"

#include "absl/strings/strip.h"

#include "common/status/error.h"
#include "common/status/macros.h"
#include "portal-service/gateway/json_request.h"
#include "portal-service/gateway/json_route.h"

namespace serin::portal {
namespace {

// Returns the session that the browser is to have from now on, which may be none.
absl::StatusOr<std::string> ChangeSession(const AdminClient& admin, absl::string_view path,
                                          const http::Request& request) {
  if (!IsFromConsole(request)) {
    return Error(reasons::kPermissionDenied, "only the console's own page may send this");
  }
  if (path == "sign-out") {
    RETURN_IF_ERROR(admin.SignOut(Credential::Of(request).session));
    return "";
  }
  if (path != "sign-in") return Error(reasons::kNotFound, "there is nothing to post here");
  ASSIGN_OR_RETURN(const auto parsed,
                   ParseJsonRequest(*internal::v1::SignInRequest::descriptor(), request.body));
  auto& attempt = dynamic_cast<internal::v1::SignInRequest&>(*parsed);
  attempt.set_address(request.peer);
  return admin.SignIn(attempt);
}

}  // namespace

std::optional<http::Response> AnswerConsole(const Pages& pages, const AdminClient& admin,
                                            const http::Request& request) {
  absl::string_view path = request.path();
  if (path == "/" || path == "/console") {
    return http::Response{.status = 302, .headers = {{"Location", "/console/"}}};
  }
  if (!absl::ConsumePrefix(&path, "/console/")) return std::nullopt;
  if (request.method == "GET" || request.method == "HEAD") return pages.Answer(path);
  if (request.method != "POST")
    return http::Response{.status = 405, .headers = {{"Allow", "GET, POST"}}};
  const absl::StatusOr<std::string> session = ChangeSession(admin, path, request);
  if (!session.ok()) return JsonError(session.status());
  return http::Response{
      .content_type = "application/json",
      .body = "{}\n",
      .headers = {{"Set-Cookie", SessionCookie(request, *session)}, {"Cache-Control", "no-store"}}};
}

}  // namespace serin::portal

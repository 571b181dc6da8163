#include "portal-service/gateway/console_routes.h"

#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/access/network.h"
#include "common/model/limits.h"
#include "common/net/rpc/request_id.h"
#include "portal-service/gateway/json_request.h"
#include "portal-service/gateway/json_route.h"

namespace serin::portal {
namespace {

// Gives the browser the session that it is to have from now on, which may be none.
http::Response SessionResponse(const std::string& session, bool is_https) {
  return {
      .content_type = "application/json",
      .body = "{}\n",
      .headers = {{"Set-Cookie", SessionCookie(session, is_https)}, {"Cache-Control", "no-store"}}};
}

}  // namespace

bool ConsoleRoutes::Answer(const http::Request& request, const Send& send) {
  absl::string_view path = request.path();
  if (path == "/" || path == "/console") {
    send({.status = 302, .headers = {{"Location", "/console/"}}});
  } else if (!absl::ConsumePrefix(&path, "/console/")) {
    return false;
  } else if (request.method == "GET" || request.method == "HEAD") {
    send(pages_.Answer(path));
  } else if (request.method != "POST") {
    send({.status = 405, .headers = {{"Allow", "GET, HEAD, POST"}}});
  } else if (const absl::Status status = ChangeSession(path, request, send); !status.ok()) {
    send(JsonError(status));
  }
  return true;
}

absl::Status ConsoleRoutes::ChangeSession(absl::string_view path, const http::Request& request,
                                          const Send& send) {
  if (!IsFromConsole(request)) {
    return Error(reasons::kPermissionDenied, "only the console's own page may send this");
  }
  if (path == "sign-in") return QueueSignIn(request, send);
  if (path != "sign-out") return Error(reasons::kNotFound, "there is nothing to post here");
  RETURN_IF_ERROR(admin_.SignOut(Credential::Of(request).session));
  send(SessionResponse("", IsFromHttpsPage(request)));
  return absl::OkStatus();
}

absl::Status ConsoleRoutes::QueueSignIn(const http::Request& request, const Send& send) {
  internal::v1::SignInRequest attempt;
  ASSIGN_OR_RETURN(const std::string bytes,
                   SerializeJsonRequest(*internal::v1::SignInRequest::descriptor(), request.body));
  // This bounds the queue's memory.
  if (bytes.size() > 4 * limits::kPasswordBytes || !attempt.ParseFromString(bytes)) {
    return Error(reasons::kUnauthenticated, "the user name or the password is too long");
  }
  attempt.set_address(proxies_.CallerOf(request));
  const auto sign_in = [this, attempt, send, is_https = IsFromHttpsPage(request),
                        id = rpc::RequestId::Current()] {
    const rpc::RequestId request_id(id);
    const absl::StatusOr<std::string> session = admin_.SignIn(attempt);
    send(session.ok() ? SessionResponse(*session, is_https) : JsonError(session.status()));
  };
  if (sign_ins_.Add(NetworkOf(attempt.address()), sign_in)) return absl::OkStatus();
  return absl::UnavailableError("too many sign-ins are waiting; try again in a moment");
}

}  // namespace serin::portal

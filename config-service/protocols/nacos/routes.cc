#include "config-service/protocols/nacos/routes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"

#include "common/base/crypto.h"
#include "common/base/quote.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/nacos/answers.h"
#include "config-service/protocols/nacos/parameters.h"

namespace serin::config::nacos {
namespace {

struct Route {
  absl::string_view method;
  absl::string_view path;
  absl::Status (*answer)(const Call&);
  bool needs_token = false;
  int status_if_missing = 400;
};

constexpr bool kNeedsToken = true;
constexpr absl::string_view kNamingPrefix = "nacos/v1/ns/";
constexpr std::array<Route, 15> kRoutes{{
    {"GET", "instance/list", ListInstances},
    {"PUT", "instance/beat", Beat},
    {"POST", "instance", RegisterInstance},
    {"DELETE", "instance", DeregisterInstance},
    {"GET", "instance", GetInstance, !kNeedsToken, 404},
    {"GET", "service", GetService},
    {"GET", "service/list", ListServices},
    {"PUT", "instance", ReplaceOverlay, kNeedsToken},
    {"PATCH", "instance", PatchOverlay, kNeedsToken, 404},
    {"PUT", "instance/metadata/batch", SetKeysOfBatch, kNeedsToken},
    {"DELETE", "instance/metadata/batch", ClearKeysOfBatch, kNeedsToken},
    {"PUT", "health/instance", SetHealth, kNeedsToken},
    {"POST", "service", CreateService, kNeedsToken},
    {"PUT", "service", UpdateService, kNeedsToken},
    {"DELETE", "service", DeleteService, kNeedsToken},
}};

// Without leading, doubled or final slashes.
std::string PlainPath(absl::string_view path) {
  return absl::StrJoin(absl::StrSplit(path, '/', absl::SkipEmpty()), "/");
}

bool CouldBeToken(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isprint);
}

http::Response NoRoute(const http::Request& request, absl::string_view path) {
  std::vector<absl::string_view> methods;
  for (const Route& route : kRoutes) {
    if (route.path == path) methods.push_back(route.method);
  }
  if (methods.empty()) {
    return {.status = 404,
            .body = absl::StrCat("there is no route ", Quote(request.path()),
                                 "; of Nacos's APIs, Serin has v1 naming, under /", kNamingPrefix)};
  }
  const std::string allowed = absl::StrJoin(methods, ", ");
  return {.status = 405, .body = "use " + allowed, .headers = {{"Allow", allowed}}};
}

// What is signed is the time in milliseconds and, if the call has one, "@@" and its serviceName.
bool IsForThisCall(const Parameters& parameters, absl::Time now, absl::Duration allowed_skew) {
  const std::pair<std::string, std::string> data =
      absl::StrSplit(parameters.Text("data"), absl::MaxSplits("@@", 1));
  int64_t milliseconds = 0;
  return absl::SimpleAtoi(data.first, &milliseconds) &&
         absl::AbsDuration(now - absl::FromUnixMillis(milliseconds)) < allowed_skew &&
         data.second == parameters.Text("serviceName");
}

// Who is calling. A Nacos client names its app and that app's access key either as `ak` and the
// secret that it signs with, or as `username` and `password`.
Caller CallerOf(const Parameters& parameters, absl::Time now, absl::Duration allowed_skew) {
  Caller caller;
  // A client that is still set up for Nacos's own users or keys must not fail over their names.
  caller.app = Id::Parse(IdKind::kApp, parameters.Text("ak", "username")).value_or(Id());
  caller.proves = [password = parameters.Text("password"), data = parameters.Text("data"),
                   signature = IsForThisCall(parameters, now, allowed_skew)
                                   ? parameters.Text("signature")
                                   : ""](absl::string_view secret) {
    return crypto::SecretsEqual(password, secret) ||
           crypto::SecretsEqual(signature, absl::Base64Escape(crypto::HmacSha1(secret, data)));
  };
  return caller;
}

}  // namespace

bool Routes::Owns(absl::string_view path) {
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  return path.substr(0, path.find('/')) == "nacos";
}

void Routes::Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
  if (const absl::Status status = Dispatch(request, reply); !status.ok()) {
    reply->Send(Failure(status));
  }
}

absl::Status Routes::Dispatch(const http::Request& request,
                              const std::shared_ptr<http::Reply>& reply) {
  const std::string whole_path = PlainPath(request.path());
  const absl::string_view path = absl::StripPrefix(whole_path, kNamingPrefix);
  if (path == "operator/metrics") {
    reply->Send(Metrics(discovery_.replica().revision().has_value()));
    return absl::OkStatus();
  }
  const auto* route = std::ranges::find_if(
      kRoutes, [&](const Route& one) { return one.path == path && one.method == request.method; });
  if (route == kRoutes.end()) {
    reply->Send(NoRoute(request, path));
    return absl::OkStatus();
  }

  ASSIGN_OR_RETURN(Parameters parameters, Parameters::Of(request));
  if (route->needs_token && !CouldBeToken(parameters.Text("accessToken"))) {
    return absl::UnauthenticatedError("this change needs a Serin token as accessToken");
  }
  ASSIGN_OR_RETURN(const std::optional<int64_t> revision, parameters.Integer("revision"));
  Caller caller = CallerOf(parameters, clock_.Now(), options_.allowed_clock_skew);
  if (const auto peer = IpAddress::Parse(request.peer); peer.ok()) caller.address = *peer;
  Call call{discovery_,
            portal_,
            options_,
            std::move(parameters),
            std::move(caller),
            reply,
            route->status_if_missing};
  discovery_.gate().Await(revision.value_or(0), [route, call = std::move(call)](const auto& fresh) {
    const absl::Status status = fresh.ok() ? route->answer(call) : fresh;
    if (!status.ok()) call.reply->Send(Failure(status, call.status_if_missing));
  });
  return absl::OkStatus();
}

}  // namespace serin::config::nacos

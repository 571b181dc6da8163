#include "config-service/protocols/nacos/http/routes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "config-service/protocols/nacos/http/answers.h"
#include "config-service/protocols/nacos/http/call.h"
#include "config-service/protocols/nacos/http/login.h"

namespace serin::config::nacos_api {
namespace {

enum class Api : uint8_t { kLogin, kConfig, kListener, kNaming };

struct Route {
  using Answer = absl::Status (*)(const Call&);

  Api api;
  absl::string_view method;
  absl::string_view path;
  // A call with a Serin token is an operator's, if the route has anything for those.
  Answer for_clients;
  Answer for_operators = nullptr;
  int status_if_missing = 400;
};

constexpr absl::string_view kConfigsPath = "nacos/v1/cs/configs";
constexpr absl::string_view kListenerPath = "nacos/v1/cs/configs/listener";

constexpr auto kRoutes = std::to_array<Route>({
    {Api::kLogin, "POST", "nacos/v1/auth/login", SignIn},
    {Api::kLogin, "POST", "nacos/v1/auth/users/login", SignIn},
    {Api::kLogin, "POST", "nacos/v3/auth/user/login", SignIn},
    {Api::kConfig, "GET", kConfigsPath, GetConfig},
    {Api::kConfig, "POST", kConfigsPath, PublishConfig},
    {Api::kConfig, "DELETE", kConfigsPath, RemoveConfig},
    {Api::kListener, "POST", kListenerPath, ListenForConfigs},
    {Api::kNaming, "GET", "nacos/v1/ns/instance/list", ListInstances},
    {Api::kNaming, "PUT", "nacos/v1/ns/instance/beat", Beat},
    {Api::kNaming, "POST", "nacos/v1/ns/instance", RegisterInstance},
    {Api::kNaming, "DELETE", "nacos/v1/ns/instance", DeregisterInstance},
    {Api::kNaming, "GET", "nacos/v1/ns/instance", GetInstance, nullptr, 404},
    {Api::kNaming, "GET", "nacos/v1/ns/service", GetService},
    {Api::kNaming, "GET", "nacos/v1/ns/service/list", ListServices},
    {Api::kNaming, "PUT", "nacos/v1/ns/instance", UpdateOwnInstance, ReplaceOverlay},
    {Api::kNaming, "PATCH", "nacos/v1/ns/instance", UpdateOwnInstance, PatchOverlay, 404},
    {Api::kNaming, "PUT", "nacos/v1/ns/instance/metadata/batch", nullptr, SetKeysOfBatch},
    {Api::kNaming, "DELETE", "nacos/v1/ns/instance/metadata/batch", nullptr, ClearKeysOfBatch},
    {Api::kNaming, "PUT", "nacos/v1/ns/health/instance", nullptr, SetHealth},
    {Api::kNaming, "POST", "nacos/v1/ns/service", nullptr, CreateService},
    {Api::kNaming, "PUT", "nacos/v1/ns/service", nullptr, UpdateService},
    {Api::kNaming, "DELETE", "nacos/v1/ns/service", nullptr, DeleteService},
});

// Without leading, doubled or final slashes.
std::string PlainPath(absl::string_view path) {
  return absl::StrJoin(absl::StrSplit(path, '/', absl::SkipEmpty()), "/");
}

// Never 404, which clients read as a config that is missing, or even as a publish that succeeded.
http::Response NoRoute(const http::Request& request, absl::string_view path) {
  std::vector<absl::string_view> methods;
  for (const Route& route : kRoutes) {
    if (route.path == path) methods.push_back(route.method);
  }
  if (methods.empty()) {
    return {.status = 501,
            .body = absl::StrCat("there is no route ", Quote(request.path()), "; of Nacos's HTTP ",
                                 "APIs, Serin has /nacos/v1/cs/configs, /nacos/v1/ns and login")};
  }
  const std::string allowed = absl::StrJoin(methods, ", ");
  return {.status = 405, .body = "use " + allowed, .headers = {{"Allow", allowed}}};
}

Signature SignatureOf(const Call& call, Api api) {
  const Parameters& parameters = call.parameters;
  if (api == Api::kNaming) {
    Signature signature = Signature::OfNaming(parameters.Text("data"), parameters.Text("groupName"),
                                              parameters.Text("serviceName"));
    signature.app = parameters.Text("ak");
    signature.value = parameters.Text("signature");
    signature.version = parameters.Text("signatureVersion");
    return signature;
  }
  const auto header = [&call](absl::string_view name) {
    return std::string(call.request.Header(name));
  };
  Signature signature = Signature::OfConfig(header("Timestamp"), parameters.Text("tenant"),
                                            parameters.Text("group"), api == Api::kListener);
  signature.app = header("Spas-AccessKey");
  signature.value = header("Spas-Signature");
  signature.version = header("signatureVersion");
  return signature;
}

void Run(const Route& route, const Call& call, const absl::Status& fresh) {
  const bool has_token = call.credentials.login().kind() == Login::KIND_SERIN_TOKEN;
  const Route::Answer answer =
      has_token && route.for_operators != nullptr ? route.for_operators : route.for_clients;
  absl::Status status = fresh;
  // An operator whose login has expired must not change the instance as if they were it.
  const bool may_be_operator =
      route.for_operators != nullptr && call.credentials.has_unusable_token();
  if (answer == nullptr || may_be_operator)
    status = absl::UnauthenticatedError("this change needs a Serin token as accessToken");
  if (status.ok()) status = answer(call);
  if (status.ok()) return;
  const http::Response failure = Failure(call.credentials.Explain(status), call.status_if_missing);
  if (route.api != Api::kListener || absl::IsUnavailable(status)) {
    call.reply->Send(failure);
    return;
  }
  // Clients listen again with no pause, whatever the answer.
  call.reply->Hold(absl::Seconds(1),
                   [reply = call.reply, failure](http::Interruption) { reply->Send(failure); });
}

void RunWith(Credentials credentials, const Route& route, Call call, int64_t revision) {
  call.credentials = std::move(credentials);
  call.credentials.Add(SignatureOf(call, route.api), call.backend.Now(),
                       call.backend.options.allowed_clock_skew);
  if (route.api != Api::kNaming) {
    Run(route, call, absl::OkStatus());
    return;
  }
  FreshnessGate& gate = call.discovery().gate();
  gate.Await(revision, [&route, call = std::move(call)](const absl::Status& fresh) {
    Run(route, call, fresh);
  });
}

}  // namespace

bool Routes::Owns(absl::string_view path) {
  const std::string plain = absl::StrCat("/", PlainPath(path), "/");
  return absl::StartsWith(plain, "/nacos/") || absl::StrContains(plain, "/v1/cs/") ||
         absl::StrContains(plain, "/v1/ns/");
}

http::BodyAdmission Routes::AdmitBody(const http::Request& request, size_t bytes) {
  const std::string path = PlainPath(request.path());
  if (path == kConfigsPath) {
    auto room = large_bodies_.AwaitBytes(request.peer, bytes, absl::InfinitePast());
    if (!room.ok()) return Failure(room.status());
    return std::make_shared<net::InFlight::Permit>(*std::move(room));
  }
  const size_t limit =
      path == kListenerPath ? limits::kNacosRequestBytes : limits::kClientBodyBytes;
  if (bytes <= limit) return std::make_shared<net::InFlight::Permit>();
  return http::Response{.status = 413,
                        .body = absl::StrCat("the limit is ", limit, " bytes a body\n")};
}

void Routes::Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
  if (const absl::Status status = Dispatch(request, reply); !status.ok()) {
    reply->Send(Failure(status));
  }
}

absl::Status Routes::Dispatch(const http::Request& request,
                              const std::shared_ptr<http::Reply>& reply) {
  const std::string path = PlainPath(request.path());
  if (path == "nacos/v1/ns/operator/metrics") {
    reply->Send(Metrics(backend_.discovery.replica().revision().has_value()));
    return absl::OkStatus();
  }
  const auto* route = std::ranges::find_if(
      kRoutes, [&](const Route& one) { return one.path == path && one.method == request.method; });
  if (route == kRoutes.end()) {
    reply->Send(NoRoute(request, path));
    return absl::OkStatus();
  }

  ASSIGN_OR_RETURN(Parameters parameters, Parameters::Of(request));
  ASSIGN_OR_RETURN(const std::optional<int64_t> revision, parameters.Integer("revision"));
  Call call{.backend = backend_,
            .request = {.headers = request.headers, .peer = request.peer},
            .parameters = std::move(parameters),
            .reply = reply,
            .status_if_missing = route->status_if_missing};
  if (const auto peer = IpAddress::Parse(request.peer); peer.ok()) call.peer = *peer;

  std::string token = call.parameters.Text("accessToken");
  if (token.empty()) token = std::string(request.Header("accessToken"));
  if (route->api == Api::kLogin || !token.empty() || !call.parameters.Has("password")) {
    RunWith(backend_.CredentialsOf(token), *route, std::move(call), revision.value_or(0));
    return absl::OkStatus();
  }
  // The npm client never signs in, and sends its password with every call.
  CheckPassword(call, [route, call, revision](const absl::StatusOr<Login>& login) {
    if (!login.ok() && !absl::IsUnauthenticated(login.status())) {
      call.reply->Send(Failure(login.status()));
      return;
    }
    const bool is_known = login.ok() && login->kind() != Login::KIND_UNSPECIFIED;
    RunWith(is_known ? Credentials(*login)
                     : Credentials::OfUnknown(call.parameters.Text("username"),
                                              call.parameters.Text("password"),
                                              login.status().message()),
            *route, call, revision.value_or(0));
  });
  return absl::OkStatus();
}

}  // namespace serin::config::nacos_api

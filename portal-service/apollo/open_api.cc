#include "portal-service/apollo/open_api.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/net/http/status.h"
#include "portal-service/apollo/path_resources.h"
#include "portal-service/apollo/routes.h"

namespace serin::portal {
namespace {

using PathParts = std::map<std::string, std::string>;

struct PatternedRoute {
  Route route;
  std::vector<std::string> segments;
};

std::vector<std::string> SegmentsOf(absl::string_view pattern) {
  const std::string cluster = "envs/{env}/apps/{app}/clusters/{cluster}";
  std::string whole(pattern);
  if (pattern.front() == 'C') whole.replace(0, 1, cluster);
  if (pattern.front() == 'N') whole.replace(0, 1, cluster + "/namespaces/{namespace}");
  if (pattern.front() != '/') whole.insert(0, "openapi/v1/");
  return absl::StrSplit(whole, '/', absl::SkipEmpty());
}

const std::vector<PatternedRoute>& AllRoutes() {
  static const auto* const kRoutes = [] {
    auto* all = new std::vector<PatternedRoute>;
    for (const auto& routes :
         {AppRoutes(), NamespaceRoutes(), ItemRoutes(), ReleaseRoutes(), BranchRoutes()}) {
      for (const Route& route : routes) all->push_back({route, SegmentsOf(route.pattern)});
    }
    return all;
  }();
  return *kRoutes;
}

std::optional<PathParts> MatchPath(const std::vector<std::string>& pattern,
                                   const std::vector<std::string>& segments) {
  if (pattern.size() != segments.size()) return std::nullopt;
  PathParts parts;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i].front() == '{') {
      parts[pattern[i].substr(1, pattern[i].size() - 2)] = segments[i];
    } else if (pattern[i] != segments[i]) {
      return std::nullopt;
    }
  }
  return parts;
}

absl::StatusOr<std::pair<Route, PathParts>> FindRoute(const http::Request& request,
                                                      const http::Target& target) {
  absl::Status missing = Error(reasons::kNotFound, "there is no route ", Quote(request.path()));
  for (const auto& [route, pattern] : AllRoutes()) {
    std::optional<PathParts> parts = MatchPath(pattern, target.segments);
    if (!parts) continue;
    if (request.method == route.method) return std::pair(route, *std::move(parts));
    missing = Error(reasons::kInvalidField, "this route does not take ", Quote(request.method));
  }
  return missing;
}

std::string TextOf(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

http::Response ApolloResponse(int status, std::string body) {
  return {
      status, "application/json;charset=UTF-8", std::move(body), {{"Cache-Control", "no-store"}}};
}

}  // namespace

http::Response ApolloError(const absl::Status& failure, absl::string_view path) {
  int status = http::StatusFor(failure.code());
  if (status == 409) status = 400;
  if (status > 429) status = 500;
  Json body{
      {"status", status},
      {"message", Shorten(failure.message(), 2000)},
      {"timestamp", absl::FormatTime("%Y-%m-%dT%H:%M:%E3S", absl::Now(), absl::UTCTimeZone())}};
  const std::string own = "com.ctrip.framework.apollo.common.exception.";
  if (status == 401 || status == 429) {
    body["error"] = status == 401 ? "Unauthorized" : "Too Many Requests";
    body["path"] = std::string(path);
  } else if (status == 403) {
    body["exception"] = "org.springframework.security.access.AccessDeniedException";
  } else if (status == 500) {
    body["exception"] = own + "ServiceException";
  } else {
    body["exception"] = own + (status == 404 ? "NotFoundException" : "BadRequestException");
  }
  if (const std::string reason = ReasonOf(failure); !reason.empty()) body["reason"] = reason;
  return ApolloResponse(status, TextOf(body));
}

bool OpenApi::Owns(absl::string_view path) {
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  return absl::StartsWith(path, "openapi/") || absl::StartsWith(path, "apps/");
}

http::Response OpenApi::Answer(const http::Request& request) {
  absl::StatusOr<std::string> body = BodyFor(request);
  return body.ok() ? ApolloResponse(200, *std::move(body))
                   : ApolloError(body.status(), request.path());
}

absl::StatusOr<std::string> OpenApi::BodyFor(const http::Request& request) {
  const absl::Time now = absl::Now();
  const absl::Time deadline = now + rpc::Channel::kDefaultTimeout;
  const Credential credential = Credential::OfBare(request.Header("Authorization"));
  ASSIGN_OR_RETURN(Principal principal, gateway_.Authenticate(credential, deadline));
  if (const int limit = principal.open_api_rate_limit;
      limit > 0 && !rate_limiter_.Admit(principal.identity.token_id(), limit, now)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("this token may make ", limit, " requests a second"));
  }
  ASSIGN_OR_RETURN(http::Target target, http::Target::Parse(request.target));
  ASSIGN_OR_RETURN(auto found, FindRoute(request, target));
  Exchange exchange({gateway_, request, credential, std::move(principal), deadline, limits_,
                     std::move(target), std::move(found.second)});
  ASSIGN_OR_RETURN(const ResourceName resource, ResourceInPath(exchange));
  ASSIGN_OR_RETURN(const Json answer, found.first.answer(exchange, resource));
  return answer.is_null() ? "" : TextOf(answer);
}

}  // namespace serin::portal

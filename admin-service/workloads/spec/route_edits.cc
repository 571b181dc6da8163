#include "admin-service/workloads/spec/route_edits.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "admin-service/workloads/spec/dns_names.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin::workloads {
namespace {

constexpr size_t kMostFormerRoutes = 16;

std::string UsualVirtualService(const std::string& host) {
  return "virtual-service-" + absl::StrReplaceAll(host, {{".", "-"}, {"*", "any"}});
}

absl::Status CheckGateway(const Route& route) {
  if (route.gateway().empty() || route.host().empty()) {
    return Error(reasons::kInvalidField, "a gateway route needs both a gateway and a host");
  }
  if (route.gateway() == kMeshGateway) {
    return Error(reasons::kInvalidField, "`mesh` is no gateway; ask for a mesh route instead");
  }
  for (const absl::string_view part : absl::StrSplit(route.gateway(), absl::MaxSplits('/', 1))) {
    RETURN_IF_ERROR(CheckDnsName("a part of the gateway", part));
  }
  if (route.host() != "*") {
    RETURN_IF_ERROR(CheckDnsName("the host", absl::StripPrefix(route.host(), "*.")));
  }
  RETURN_IF_ERROR(limits::CheckLength("the path", route.path(), limits::kTermBytes));
  if (!absl::StartsWith(route.path(), "/") ||
      !std::ranges::all_of(route.path(), absl::ascii_isgraph) ||
      route.path().find_first_of("*?#") != std::string::npos) {
    return Error(reasons::kInvalidField, "the path is ", Quote(route.path()),
                 ", but must be a plain prefix, like /shop");
  }
  return CheckDnsName("the VirtualService's name", route.virtual_service());
}

absl::Status MergeGateway(const Route& given, Route& route) {
  if (route.virtual_service() == UsualVirtualService(route.host())) route.clear_virtual_service();
  route.MergeFrom(given);
  absl::AsciiStrToLower(route.mutable_host());
  if (route.path().empty()) route.set_path("/");
  if (route.virtual_service().empty()) route.set_virtual_service(UsualVirtualService(route.host()));
  return CheckGateway(route);
}

bool IsAmong(const Route& route, const std::vector<Route>& routes) {
  return std::ranges::any_of(routes, [&route](const Route& other) {
    return other.virtual_service() == route.virtual_service() && other.path() == route.path();
  });
}

}  // namespace

absl::Status SetRoutes(const v1::DeployWorkloadRequest& request, DesiredState& desired) {
  WorkloadSpec& spec = desired.spec;
  std::vector<Route> earlier = desired.routes();
  earlier.insert(earlier.end(), spec.former_routes().begin(), spec.former_routes().end());

  if (request.remove_gateway()) spec.clear_gateway();
  if (request.has_gateway())
    RETURN_IF_ERROR(MergeGateway(request.gateway(), *spec.mutable_gateway()));
  if (request.has_mesh()) spec.set_mesh(request.mesh());
  if (spec.mesh() && spec.gateway().virtual_service() == desired.id()) {
    return Error(reasons::kInvalidField, "the mesh route would have VirtualService ", desired.id(),
                 " too; if that lists the gateway `mesh`, the gateway route covers both");
  }

  spec.clear_former_routes();
  for (const Route& route : earlier) {
    if (!IsAmong(route, desired.routes())) *spec.add_former_routes() = route;
  }
  return limits::CheckCount("changes of route that no release has finished",
                            spec.former_routes_size(), kMostFormerRoutes);
}

}  // namespace serin::admin::workloads

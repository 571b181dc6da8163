#include "portal-service/apollo/path_resources.h"

#include <algorithm>

#include "absl/strings/ascii.h"

#include "common/apollo/environments.h"
#include "common/base/error.h"
#include "serin/v1/catalog.pb.h"

namespace serin::portal {
namespace {

// Like 20260101120000-0123456789abcdef.
bool HasShapeOfBranchName(const Id& id) {
  constexpr size_t kTimeDigits = 14;
  constexpr size_t kHexDigits = 16;
  const absl::string_view text = id.key();
  return text.size() == kTimeDigits + 1 + kHexDigits && text[kTimeDigits] == '-' &&
         std::ranges::all_of(text.substr(0, kTimeDigits), absl::ascii_isdigit);
}

// `resource` as it is, if no cluster has a branch of the name that stands for its cluster.
absl::StatusOr<ResourceName> WithClusterOfBranch(const Exchange& exchange,
                                                 const ResourceName& resource) {
  v1::ListNamespacesRequest request;
  request.set_parent(resource.AppEnvironment().str());
  ASSIGN_OR_RETURN(const auto namespaces,
                   rpc::ListAll(exchange, request, &v1::ListNamespacesResponse::namespaces));
  for (const v1::Namespace& candidate : namespaces) {
    ASSIGN_OR_RETURN(const ResourceName ns, ResourceName::Parse(candidate.name()));
    if (ns.ns != resource.ns) continue;
    ASSIGN_OR_RETURN(const std::optional<v1::Branch> branch, GrayBranchOf(exchange, ns));
    if (!branch) continue;
    ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(branch->name()));
    if (name.branch == resource.cluster) return name;
  }
  return resource;
}

absl::StatusOr<ResourceName> WithNamedBranch(const Exchange& exchange, const ResourceName& ns) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kBranch, exchange.Path("branch")));
  ASSIGN_OR_RETURN(const std::optional<v1::Branch> branch, GrayBranchOf(exchange, ns));
  if (branch) {
    ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(branch->name()));
    if (name.branch == id || id == GrayBranch()) return name;
  }
  return Error(reasons::kNotFound, ns.target(), " has no gray branch ", id.str());
}

}  // namespace

absl::StatusOr<std::vector<Id>> EnvironmentsOf(const Exchange& exchange) {
  ASSIGN_OR_RETURN(const auto environments,
                   rpc::ListAll(exchange, v1::ListEnvironmentsRequest(),
                                &v1::ListEnvironmentsResponse::environments));
  std::vector<Id> ids;
  for (const v1::Environment& environment : environments) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(environment.name()));
    ids.push_back(name.env);
  }
  return ids;
}

absl::StatusOr<std::optional<v1::Branch>> GrayBranchOf(const Exchange& exchange,
                                                       const ResourceName& ns) {
  if (!ns.branch.empty()) return std::nullopt;
  v1::ListBranchesRequest request;
  request.set_parent(ns.str());
  ASSIGN_OR_RETURN(const auto branches,
                   rpc::ListAll(exchange, request, &v1::ListBranchesResponse::branches));
  const auto gray = std::ranges::find_if(branches, &v1::Branch::unnamed);
  return gray == branches.end() ? std::nullopt : std::optional(*gray);
}

absl::StatusOr<ResourceName> ResourceInPath(const Exchange& exchange) {
  ResourceName resource;
  for (const auto& [part, kind, id] : {std::tuple("app", IdKind::kApp, &resource.app),
                                       std::tuple("env", IdKind::kEnvironment, &resource.env),
                                       std::tuple("cluster", IdKind::kCluster, &resource.cluster),
                                       std::tuple("namespace", IdKind::kNamespace, &resource.ns)}) {
    if (!exchange.InPath(part)) continue;
    ASSIGN_OR_RETURN(*id, Id::Parse(kind, exchange.Path(part)));
  }
  if (!resource.env.empty()) {
    ASSIGN_OR_RETURN(const std::vector<Id> environments, EnvironmentsOf(exchange));
    resource.env = apollo::FindEnvironment(resource.env, environments).value_or(resource.env);
  }
  if (!resource.ns.empty() && HasShapeOfBranchName(resource.cluster)) {
    ASSIGN_OR_RETURN(resource, WithClusterOfBranch(exchange, resource));
  }
  if (exchange.InPath("branch")) return WithNamedBranch(exchange, resource);
  return resource;
}

}  // namespace serin::portal

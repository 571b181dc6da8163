// Namespaces, and their definitions.

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/model/format.h"
#include "portal-service/apollo/objects.h"
#include "portal-service/apollo/routes.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/clients.pb.h"

namespace serin::portal {
namespace {

absl::StatusOr<v1::NamespaceDefinition> DefinitionOf(const Exchange& exchange,
                                                     const v1::Namespace& ns) {
  if (!ns.is_override())
    return exchange.Get<v1::GetNamespaceDefinitionRequest, v1::NamespaceDefinition>(
        ns.definition());
  // The caller need have no role in the app that it belongs to.
  ASSIGN_OR_RETURN(const auto shared,
                   rpc::ListAll(exchange, v1::ListPublicNamespacesRequest(),
                                &v1::ListNamespaceDefinitionsResponse::definitions));
  const auto found = std::ranges::find(shared, ns.definition(), &v1::NamespaceDefinition::name);
  return found == shared.end() ? v1::NamespaceDefinition() : *found;
}

absl::StatusOr<std::string> FullNameOf(const Exchange& exchange, const ResourceName& app,
                                       apollo::ObjectReader& body) {
  const std::string typed = body.Required("name");
  const std::string format = absl::AsciiStrToLower(body.Required("format"));
  const bool has_prefix = body.Flag("isPublic") && body.Flag("appendNamespacePrefix", true);
  RETURN_IF_ERROR(body.status());
  const bool ends_in_format = FormatOf(typed) != Format::kProperties &&
                              (FormatOf(typed) != Format::kText || format == "properties");
  if (ends_in_format || absl::EndsWithIgnoreCase(typed, ".properties")) {
    return Error(reasons::kInvalidName,
                 "a namespace's name cannot end in a format; give that as format");
  }
  std::string name = format == "properties" ? typed : typed + "." + format;
  if (FormatWord(Id(name)) != format) {
    return Error(reasons::kInvalidField, "format must be properties, xml, json, yml, yaml or txt");
  }
  if (!has_prefix) return name;
  ASSIGN_OR_RETURN(const auto owner, (exchange.Get<v1::GetAppRequest, v1::App>(app.str())));
  return owner.organization_id().empty() ? name : owner.organization_id() + "." + name;
}

absl::StatusOr<Json> DefineNamespace(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  v1::CreateNamespaceDefinitionRequest request;
  request.set_parent(resource.str());
  request.mutable_definition()->set_is_public(body.Flag("isPublic"));
  request.mutable_definition()->set_description(body.Text("comment"));
  const Id app(body.Required("appId"));
  const std::string creator = body.Required("dataChangeCreatedBy");
  ASSIGN_OR_RETURN(*request.mutable_namespace_id(), FullNameOf(exchange, resource, body));
  if (app != resource.app) return Error(reasons::kInvalidField, "appId must be the path's");
  RETURN_IF_ERROR(exchange.ActFor(creator));

  ASSIGN_OR_RETURN(const auto made, exchange.Call<v1::NamespaceDefinition>(request));
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(made.name()));
  return WithAudit({{"name", name.ns.str()},
                    {"appId", name.app.str()},
                    {"format", FormatWord(name.ns)},
                    {"isPublic", made.is_public()},
                    {"appendNamespacePrefix", body.Flag("appendNamespacePrefix", true)},
                    {"comment", made.description()}},
                   {made.creator(), made.create_time()});
}

absl::StatusOr<Json> GetNamespace(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const bool with_items, exchange.Flag("fillItemDetail", true));
  return NamespaceObject(exchange, resource, with_items);
}

absl::StatusOr<Json> ListNamespaces(Exchange& exchange, const ResourceName& resource) {
  v1::ListNamespacesRequest request;
  request.set_parent(resource.str());
  ASSIGN_OR_RETURN(const auto namespaces,
                   rpc::ListAll(exchange, request, &v1::ListNamespacesResponse::namespaces));
  Json list = Json::array();
  for (const v1::Namespace& ns : namespaces) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(ns.name()));
    ASSIGN_OR_RETURN(list.emplace_back(), GetNamespace(exchange, name));
  }
  return list;
}

// Serin has approvals instead of Apollo's namespace locks.
absl::StatusOr<Json> GetLock(Exchange& exchange, const ResourceName& resource) {
  RETURN_IF_ERROR(
      (exchange.Get<v1::GetNamespaceRequest, v1::Namespace>(resource.Namespace().str()).status()));
  return Json{{"namespaceName", resource.ns.str()}, {"isLocked", false}};
}

absl::StatusOr<Json> CountInstances(Exchange& exchange, const ResourceName& resource) {
  v1::SummarizeClientsRequest request;
  request.set_parent(resource.str());
  ASSIGN_OR_RETURN(const auto summary, exchange.Call<v1::ClientSummary>(request));
  return Json(summary.current() + summary.pending() + summary.rejected() + summary.not_watching());
}

}  // namespace

absl::StatusOr<Json> NamespaceObject(const Exchange& exchange, const ResourceName& resource,
                                     bool with_items) {
  ASSIGN_OR_RETURN(
      const auto ns,
      (exchange.Get<v1::GetNamespaceRequest, v1::Namespace>(resource.Namespace().str())));
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(ns.name()));
  ASSIGN_OR_RETURN(const v1::NamespaceDefinition definition, DefinitionOf(exchange, ns));
  Json object = ResourceObject(name.WithBranch(resource.branch));
  object["comment"] = definition.description();
  object["format"] = FormatWord(name.ns);
  object["isPublic"] = ns.is_public();
  Json& items = object["items"] = Json::array();
  if (with_items) {
    ASSIGN_OR_RETURN(const std::vector<v1::Item> draft, ItemsOf(exchange, resource));
    for (const v1::Item& item : draft) items.push_back(ItemObject(item));
  }
  return WithAudit(std::move(object), {definition.creator(), definition.create_time()});
}

std::vector<Route> NamespaceRoutes() {
  return {{"POST", "apps/{app}/appnamespaces", DefineNamespace},
          {"GET", "C/namespaces", ListNamespaces},
          {"GET", "N", GetNamespace},
          {"GET", "N/lock", GetLock},
          {"GET", "N/instances", CountInstances}};
}

}  // namespace serin::portal

#include "admin-service/config/handlers.h"

#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/schemas/schema_store.h"
#include "admin-service/config/schemas/views.h"
#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

absl::StatusOr<DefinitionRecord> DefinitionToChange(Write& write, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kNamespaceDefinition}));
  // So that no cluster or override is added unchecked meanwhile.
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  ASSIGN_OR_RETURN(DefinitionRecord definition, FindDefinition(write.tx(), name));
  write.SetAuditResource(definition.name);
  return definition;
}

absl::Status HasNoSchema(const ResourceName& definition) {
  return Error(reasons::kNotFound, Describe(definition), " has no schema");
}

absl::StatusOr<v1::Schema> ShowSchema(db::Transaction& tx, const DefinitionRecord& definition) {
  ASSIGN_OR_RETURN(std::optional<v1::Schema> shown, FindSchema(tx, definition.id));
  if (!shown) return HasNoSchema(definition.name);
  ASSIGN_OR_RETURN(const Schema schema, Schema::Read(shown->text()));
  shown->set_name(definition.name.str());
  shown->mutable_warnings()->Add(schema.warnings.begin(), schema.warnings.end());
  return *std::move(shown);
}

absl::StatusOr<v1::Schema> SetSchema(Write& write, const v1::SetSchemaRequest& request) {
  ASSIGN_OR_RETURN(const Schema schema, Schema::Read(request.text()));
  ASSIGN_OR_RETURN(const DefinitionRecord definition, DefinitionToChange(write, request.name()));
  const Format format = FormatOf(definition.name.ns.str());
  if (format == Format::kXml || format == Format::kText) {
    return Error(reasons::kInvalidField, "a schema is for properties, JSON or YAML, but ",
                 definition.name.ns.str(), " is ", FormatName(format));
  }
  ASSIGN_OR_RETURN(const auto roots, LockInEveryCluster(write, definition.id, 0));
  ASSIGN_OR_RETURN(const ServedViews views, ServedViews::In(write.tx(), roots));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
  for (const Namespace& root : roots) {
    ASSIGN_OR_RETURN(const std::vector<std::string> secret_keys, SecretKeysOf(write.tx(), root));
    if (secret_keys.empty()) continue;
    RETURN_IF_ERROR(Prefixed("a schema can tell what a secret is",
                             rights.Require(v1::PERMISSION_REVEAL, Scope::Of(root.name))));
  }
  ASSIGN_OR_RETURN(const Breaches breaches, views.Check(schema));
  RETURN_IF_ERROR(Prefixed("what is published now must fit it first", AsRefusal(breaches)));
  RETURN_IF_ERROR(SaveSchema(write, definition.id, request.text()));
  return ShowSchema(write.tx(), definition);
}

absl::StatusOr<v1::Schema> GetSchema(Read& read, const v1::GetSchemaRequest& request) {
  ASSIGN_OR_RETURN(ResourceName name,
                   ResourceName::Parse(request.name(), {NameKind::kNamespaceDefinition,
                                                        NameKind::kNamespace, NameKind::kBranch}));
  if (!name.env.empty()) {
    ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), name));
    name.app = ns.defined_by;
  }
  ASSIGN_OR_RETURN(const DefinitionRecord definition, FindDefinition(read.tx(), name));
  return ShowSchema(read.tx(), definition);
}

absl::StatusOr<google::protobuf::Empty> DeleteSchema(Write& write,
                                                     const v1::DeleteSchemaRequest& request) {
  ASSIGN_OR_RETURN(const DefinitionRecord definition, DefinitionToChange(write, request.name()));
  ASSIGN_OR_RETURN(const bool removed, RemoveSchema(write, definition.id));
  if (!removed) return HasNoSchema(definition.name);
  return google::protobuf::Empty();
}

absl::StatusOr<v1::CheckDraftResponse> CheckDraftAgainstSchema(
    Read& read, const v1::CheckDraftRequest& request) {
  db::Transaction& tx = read.tx();
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(tx, request.name()));
  RETURN_IF_ERROR(CheckNotEnded(ns));
  ASSIGN_OR_RETURN(const std::optional<v1::Schema> stored, FindSchema(tx, ns.definition_id));
  v1::CheckDraftResponse response;
  if (!stored) return response;
  ASSIGN_OR_RETURN(const Schema schema, Schema::Read(stored->text()));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx, ns));
  ASSIGN_OR_RETURN(const ServedViews views, ServedViews::With(tx, ns, draft.entries()));
  ASSIGN_OR_RETURN(const Breaches breaches, views.Check(schema));
  response.set_has_schema(true);
  response.mutable_violations()->Add(breaches.begin(), breaches.end());
  return response;
}

}  // namespace

void AddSchemaHandlers(Router& router) {
  router.AddAll(SetSchema, GetSchema, DeleteSchema, CheckDraftAgainstSchema);
}

}  // namespace serin::admin

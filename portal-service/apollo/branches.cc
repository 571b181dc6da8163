// The gray branch, with its rules.

#include <set>

#include "common/apollo/rules.h"
#include "common/base/error.h"
#include "portal-service/apollo/objects.h"
#include "portal-service/apollo/path_resources.h"
#include "portal-service/apollo/publishing.h"
#include "portal-service/apollo/routes.h"
#include "serin/v1/branches.pb.h"

namespace serin::portal {
namespace {

absl::StatusOr<Json> BranchObject(const Exchange& exchange, const v1::Branch& branch) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(branch.name()));
  ASSIGN_OR_RETURN(Json object, NamespaceObject(exchange, name, /*with_items=*/true));
  return WithAudit(std::move(object), {branch.creator(), branch.create_time()});
}

absl::StatusOr<Json> GetBranch(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const std::optional<v1::Branch> branch, GrayBranchOf(exchange, resource));
  if (!branch) return Json();
  return BranchObject(exchange, *branch);
}

absl::StatusOr<Json> CreateOwnBranch(Exchange& exchange, const ResourceName& resource) {
  v1::CreateBranchRequest request;
  request.set_parent(resource.str());
  ASSIGN_OR_RETURN(const auto branch, exchange.Call<v1::Branch>(request));
  return BranchObject(exchange, branch);
}

absl::StatusOr<Json> CreateBranch(Exchange& exchange, const ResourceName& resource) {
  RETURN_IF_ERROR(exchange.ActForOperator());
  return CreateOwnBranch(exchange, resource);
}

absl::StatusOr<Json> DeleteBranch(Exchange& exchange, const ResourceName& resource) {
  RETURN_IF_ERROR(exchange.ActForOperator());
  v1::AbandonBranchRequest request;
  request.set_name(resource.str());
  RETURN_IF_ERROR(exchange.Do(request));
  return Json();
}

absl::StatusOr<Json> GetRules(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const auto branch,
                   (exchange.Get<v1::GetBranchRequest, v1::Branch>(resource.str())));
  if (branch.rules().empty()) return Json();
  Json object = ResourceObject(resource.Namespace());
  object["branchName"] = resource.branch.str();
  object["ruleItems"] = apollo::RuleItemsOf(branch.rules(), resource.app);
  return WithAudit(std::move(object), {branch.creator(), branch.create_time()});
}

absl::StatusOr<Json> SetRules(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const apollo::ObjectReader body, exchange.Body());
  RETURN_IF_ERROR(body.status());
  v1::SetBranchRulesRequest request;
  request.set_name(resource.str());
  ASSIGN_OR_RETURN(apollo::ReadRules read, apollo::RulesIn(body.Get("ruleItems")));
  *request.mutable_rules() = std::move(read.rules);
  ASSIGN_OR_RETURN(const bool force, exchange.Flag("force"));
  request.set_force(force);
  RETURN_IF_ERROR(exchange.ActForOperator());
  RETURN_IF_ERROR(exchange.Do(request));
  return Json();
}

struct Deletion {
  v1::EditDraftRequest edit;
  v1::EditDraftRequest undo;
};

// Of those `keys` that the branch's clients would have if it were published now.
absl::StatusOr<Deletion> PlanDeletion(const Exchange& exchange, const ResourceName& branch,
                                      const std::vector<std::string>& keys) {
  auto found = exchange.Get<v1::GetReleaseRequest, v1::Release>(branch.Namespace().str());
  ASSIGN_OR_RETURN(const v1::Release parent, HasReason(found.status(), reasons::kNotPublished)
                                                 ? v1::Release()
                                                 : std::move(found));
  ASSIGN_OR_RETURN(const auto draft, (exchange.Get<v1::GetDraftRequest, v1::Draft>(branch.str())));
  std::set<std::string> unwanted(keys.begin(), keys.end());
  Deletion deletion;
  deletion.edit.set_name(branch.str());
  deletion.edit.set_etag(draft.etag());
  deletion.undo.set_name(branch.str());
  for (const v1::Item& item : draft.items()) {
    if (unwanted.erase(item.key()) == 0 || item.deleted()) continue;
    deletion.edit.add_edits()->set_unset(item.key());
    v1::Edit::Set& set = *deletion.undo.add_edits()->mutable_set();
    set.set_key(item.key());
    set.set_value(item.value());
    set.set_comment(item.comment());
    set.set_type(item.type());
  }
  for (const v1::Release::Entry& entry : parent.entries()) {
    if (!unwanted.contains(entry.key())) continue;
    deletion.edit.add_edits()->set_unset(entry.key());
    deletion.undo.add_edits()->set_inherit(entry.key());
  }
  return deletion;
}

absl::StatusOr<Json> PublishWithoutKeys(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  const std::vector<std::string> keys = body.Texts("grayDelKeys");
  ASSIGN_OR_RETURN(const PublishOptions options, PublishOptions::Read(exchange, body));
  if (!body.Has("grayDelKeys")) return Error(reasons::kInvalidField, "grayDelKeys is required");

  for (const std::string& key : keys) RETURN_IF_ERROR(CheckIsItem(resource, key));

  ASSIGN_OR_RETURN(Deletion deletion, PlanDeletion(exchange, resource, keys));
  ASSIGN_OR_RETURN(const auto update, exchange.Call<v1::DraftUpdate>(deletion.edit));
  absl::StatusOr<Json> release = options.Publish(exchange, resource, update.etag());
  if (release.ok()) return release;
  // These routes do not show a deleted key, so nobody would know that the next release lacks it.
  deletion.undo.set_etag(update.etag());
  if (exchange.Do(deletion.undo).ok()) return release;
  return Prefixed("the keys stay deleted in the branch's draft", release.status());
}

absl::StatusOr<Json> MergeBranch(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const bool ends_branch, exchange.Flag("deleteBranch", true));
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  ASSIGN_OR_RETURN(const PublishOptions options, PublishOptions::Read(exchange, body));
  v1::MergeBranchRequest request;
  request.set_name(resource.str());
  request.set_message(options.message);
  request.set_keep_branch(!ends_branch);
  request.set_force(options.force);
  return options.MakeRelease(exchange, request);
}

}  // namespace

std::vector<Route> BranchRoutes() {
  return {{"GET", "N/branches", GetBranch},
          {"POST", "N/branches", CreateBranch},
          {"POST", "/apps/{app}/envs/{env}/clusters/{cluster}/namespaces/{namespace}/branches",
           CreateOwnBranch},
          {"DELETE", "N/branches/{branch}", DeleteBranch},
          {"GET", "N/branches/{branch}/rules", GetRules},
          {"PUT", "N/branches/{branch}/rules", SetRules},
          {"POST", "N/branches/{branch}/gray-del-releases", PublishWithoutKeys},
          {"POST", "N/branches/{branch}/merge", MergeBranch}};
}

}  // namespace serin::portal

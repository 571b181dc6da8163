#include "tests/support/operator.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "common/base/crypto.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

rpc::Headers HeadersFor(const std::string& token) {
  if (token.empty()) return {};
  return {{"authorization", "Bearer " + token}};
}

template <typename Message>
Message Named(const std::string& name) {
  Message request;
  request.set_name(name);
  return request;
}

}  // namespace

std::string UniqueId(const std::string& prefix) { return prefix + "-" + crypto::RandomHex(5); }

Operator::Operator(std::string portal_address, const std::string& token, std::string app)
    : portal_address_(std::move(portal_address)),
      token_(token),
      app_(std::move(app)),
      portal_(portal_address_, HeadersFor(token)) {}

std::string Operator::Name(const std::string& place) const {
  if (absl::StartsWith(place, "apps/")) return place;
  const auto [path, branch] = std::pair<std::string, std::string>(absl::StrSplit(place, '@'));
  const std::vector<std::string> parts = absl::StrSplit(path, '/', absl::SkipEmpty());
  const auto part = [&](size_t index, const char* otherwise) {
    return index < parts.size() ? parts[index] : otherwise;
  };
  return absl::StrCat("apps/", app_, "/envs/", part(0, "dev"), "/clusters/", part(1, "default"),
                      "/namespaces/", part(2, "application"),
                      branch.empty() ? "" : "/branches/" + branch);
}

std::string Operator::Expand(const std::string& text) const {
  return absl::StrReplaceAll(text, {{"$app", app_}, {"$ns", Name()}});
}

std::string Operator::ScopeOrApp(const std::string& scope) const {
  return Expand(scope.empty() ? "apps/$app" : scope);
}

absl::Status Operator::Try(const rpc::Message& request) const {
  const rpc::Method& method = *Must(rpc::MethodTaking(*request.GetDescriptor()));
  return portal_.CallInto(request, *rpc::NewMessage(*method.output_type()));
}

Operator Operator::NewApp() const {
  Operator other = In(UniqueId("app"));
  other.CreateApp();
  return other;
}

void Operator::CreateApp() const { Must(Try<v1::CreateAppRequest>("app_id: '$app'")); }

void Operator::CreateCluster(const std::string& id, const std::string& environment) const {
  Must(Try<v1::CreateClusterRequest>(
      absl::StrCat("parent: 'apps/$app/envs/", environment, "' cluster_id: '", id, "'")));
}

void Operator::CreateNamespace(const std::string& id) const {
  Must(Try<v1::CreateNamespaceDefinitionRequest>(
      absl::StrCat("parent: 'apps/$app' namespace_id: '", id, "'")));
}

void Operator::CreatePublicNamespace(const std::string& id) const {
  Must(Try<v1::CreateNamespaceDefinitionRequest>(
      absl::StrCat("parent: 'apps/$app' namespace_id: '", id, "' definition { is_public: true }")));
}

void Operator::CreateOverride(const std::string& place) const {
  Must(Try(Named<v1::CreateOverrideRequest>(Name(place))));
}

v1::DraftUpdate Operator::Set(const Values& values, const std::string& place) const {
  auto request = Named<v1::EditDraftRequest>(Name(place));
  for (const auto& [key, value] : values) {
    v1::Edit::Set& set = *request.add_edits()->mutable_set();
    set.set_key(key);
    set.set_value(value);
  }
  return Must(Call<v1::DraftUpdate>(request));
}

v1::DraftUpdate Operator::Unset(const std::string& key, const std::string& place) const {
  auto request = Named<v1::EditDraftRequest>(Name(place));
  request.add_edits()->set_unset(key);
  return Must(Call<v1::DraftUpdate>(request));
}

v1::DraftUpdate Operator::Import(const std::string& text, const std::string& place) const {
  auto request = Named<v1::ImportDraftRequest>(Name(place));
  request.set_text(text);
  return Must(Call<v1::DraftUpdate>(request));
}

Values Operator::DraftValues(const std::string& place) const {
  const v1::Draft draft = Must(Call<v1::Draft>(Named<v1::GetDraftRequest>(Name(place))));
  Values values;
  for (const v1::Item& item : draft.items()) {
    values[item.key()] = item.deleted() ? kMissing : item.value();
  }
  return values;
}

v1::ReleaseOutcome Operator::Publish(const std::string& place) const {
  return Must(Call<v1::ReleaseOutcome>(Named<v1::PublishRequest>(Name(place))));
}

v1::ReleaseOutcome Operator::Release(const Values& values, const std::string& place) const {
  Set(values, place);
  return Publish(place);
}

v1::ReleaseOutcome Operator::Rollback(const std::string& place, int64_t to_release) const {
  auto request = Named<v1::RollbackRequest>(Name(place));
  request.set_to_release(to_release);
  return Must(Call<v1::ReleaseOutcome>(request));
}

std::vector<v1::Release> Operator::History(const std::string& place) const {
  std::vector<v1::Release> releases;
  v1::ListReleasesRequest request;
  request.set_parent(Name(place));
  do {
    const auto page = Must(Call<v1::ListReleasesResponse>(request));
    releases.insert(releases.end(), page.releases().begin(), page.releases().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return releases;
}

v1::Branch Operator::CreateBranch(const std::string& place) const {
  const std::pair<std::string, std::string> parts = absl::StrSplit(Name(place), "/branches/");
  v1::CreateBranchRequest request;
  request.set_parent(parts.first);
  request.set_branch_id(parts.second);
  return Must(Call<v1::Branch>(request));
}

v1::Branch Operator::SetRules(const std::vector<std::string>& rules,
                              const std::string& place) const {
  auto request = Named<v1::SetBranchRulesRequest>(Name(place));
  for (const std::string& rule : rules) *request.add_rules() = Request<v1::Rule>(rule);
  return Must(Call<v1::Branch>(request));
}

v1::ReleaseOutcome Operator::StartGray(const Values& values, const std::string& rule,
                                       const std::string& place) const {
  const std::string branch = CreateBranch(place).name();
  SetRules({rule}, branch);
  return Release(values, branch);
}

v1::ReleaseOutcome Operator::Promote(const std::string& place) const {
  return Must(Call<v1::ReleaseOutcome>(Named<v1::PromoteBranchRequest>(Name(place))));
}

v1::Branch Operator::Abandon(const std::string& place) const {
  return Must(Call<v1::Branch>(Named<v1::AbandonBranchRequest>(Name(place))));
}

v1::ResolveResponse Operator::Resolve(const std::string& client, const std::string& place) const {
  auto request = Request<v1::ResolveRequest>(client);
  request.set_name(Name(place));
  return Must(Call<v1::ResolveResponse>(request));
}

Values Operator::Resolved(const std::string& client, const std::string& place) const {
  const v1::ResolveResponse response = Resolve(client, place);
  Values values;
  for (const auto& entry : response.entries()) values[entry.key()] = entry.value();
  return values;
}

std::string Operator::NewToken(v1::Role role, const std::string& scope) const {
  v1::CreateTokenRequest request;
  request.set_parent(Must(Call<v1::Caller>(v1::GetCallerRequest())).user());
  request.set_token_id(UniqueId("token"));
  v1::ScopedRole& limit = *request.mutable_token()->add_limits();
  limit.set_role(role);
  limit.set_scope(ScopeOrApp(scope));
  return Must(Call<v1::CreateTokenResponse>(request)).secret();
}

std::string Operator::NewUser(v1::Role role, const std::string& scope) const {
  v1::CreateUserRequest create;
  create.set_user_id(UniqueId("user"));
  const std::string user = Must(Call<v1::User>(create)).name();

  v1::GrantRoleRequest grant;
  grant.mutable_grant()->set_grantee(user);
  grant.mutable_grant()->set_role(role);
  grant.mutable_grant()->set_scope(ScopeOrApp(scope));
  Must(Try(grant));

  v1::CreateTokenRequest token;
  token.set_parent(user);
  token.set_token_id("test");
  return Must(Call<v1::CreateTokenResponse>(token)).secret();
}

}  // namespace serin::test

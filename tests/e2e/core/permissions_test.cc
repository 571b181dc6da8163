// What each role may do, and where.

#include <set>
#include <string>
#include <vector>

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

class PermissionsTest : public StackTest {
 protected:
  using Actions = std::set<std::string>;

  // What the token's holder can do in this test's app. Changes nothing.
  Actions WhatIsOpenTo(const std::string& token) const {
    const Operator holder = As(token);
    Actions open;
    const auto attempt = [&]<typename Message>(const char* action, Message request,
                                               const std::string& text) {
      request = Request<Message>(text);
      if constexpr (requires { request.validate_only(); }) request.set_validate_only(true);
      const absl::Status status = holder.Try(request);
      EXPECT_TRUE(status.ok() || absl::IsPermissionDenied(status)) << action << ": " << status;
      if (status.ok()) open.insert(action);
    };
    const std::string ns = "name: '$ns' ";
    const std::string branch = "name: '$ns/branches/gray' ";
    attempt("read draft", v1::GetDraftRequest(), ns);
    attempt("export", v1::ExportDraftRequest(), ns);
    attempt("read release", v1::GetReleaseRequest(), ns);
    attempt("diff", v1::DiffRequest(), ns);
    attempt("resolve", v1::ResolveRequest(), ns);
    attempt("read branch", v1::GetBranchRequest(), branch);
    attempt("edit", v1::EditDraftRequest(), ns + "edits { unset: 'k' }");
    attempt("import", v1::ImportDraftRequest(), ns + "text: 'k=9'");
    attempt("discard", v1::DiscardDraftRequest(), ns);
    attempt("create branch", v1::CreateBranchRequest(), "parent: '$ns' branch_id: 'other'");
    attempt("edit branch", v1::EditDraftRequest(), branch + "edits { unset: 'k' }");
    attempt("publish", v1::PublishRequest(), ns);
    attempt("publish branch", v1::PublishRequest(), branch);
    attempt("roll back", v1::RollbackRequest(), ns);
    attempt("set rules", v1::SetBranchRulesRequest(), branch);
    attempt("promote", v1::PromoteBranchRequest(), branch);
    attempt("abandon", v1::AbandonBranchRequest(), branch);
    attempt("create cluster", v1::CreateClusterRequest(),
            "parent: 'apps/$app/envs/dev' cluster_id: 'eu'");
    attempt("create namespace", v1::CreateNamespaceDefinitionRequest(),
            "parent: 'apps/$app' namespace_id: 'db'");
    attempt("import a new namespace", v1::ImportDraftRequest(),
            "name: '$ns.yaml' allow_missing: true");
    attempt("grant", v1::GrantRoleRequest(),
            "grant { grantee: 'users/admin' role: ROLE_OWNER scope: 'apps/$app' }");
    attempt("delete app", v1::DeleteAppRequest(), "name: 'apps/$app'");
    attempt("create app", v1::CreateAppRequest(), "app_id: '$app-2'");
    attempt("create user", v1::CreateUserRequest(), "user_id: '$app'");
    attempt("create environment", v1::CreateEnvironmentRequest(), "environment_id: '$app'");
    return open;
  }

  void ExpectRoleAllowsExactly(v1::Role role, const std::vector<Actions>& groups) const {
    Release({{"k", "1"}});
    Release({{"k", "2"}});
    StartGray({{"k", "3"}}, "percent: 10");
    Actions expected;
    for (const Actions& group : groups) expected.insert(group.begin(), group.end());
    EXPECT_EQ(WhatIsOpenTo(NewUser(role)), expected) << "granted to a user";
    EXPECT_EQ(WhatIsOpenTo(NewToken(role)), expected) << "as a token's limit";
  }

  // Which of `places` an editor of `scope` can edit.
  std::vector<std::string> EditableWith(const std::string& scope,
                                        const std::vector<std::string>& places) const {
    const Operator editor = As(NewUser(v1::ROLE_EDITOR, scope));
    std::vector<std::string> editable;
    for (const std::string& place : places) {
      const absl::Status status =
          editor.Try<v1::DiscardDraftRequest>("name: '" + Name(place) + "'");
      EXPECT_TRUE(status.ok() || absl::IsPermissionDenied(status)) << place << ": " << status;
      if (status.ok()) editable.push_back(place);
    }
    return editable;
  }

  const Actions viewing_ = {"read draft", "export",  "read release",
                            "diff",       "resolve", "read branch"};
  const Actions editing_ = {"edit", "import", "discard", "create branch", "edit branch"};
  const Actions releasing_ = {"publish",   "publish branch", "roll back",
                              "set rules", "promote",        "abandon"};
  const Actions managing_ = {"create cluster", "create namespace", "import a new namespace",
                             "grant", "delete app"};
};

TEST_F(PermissionsTest, AViewerOnlyReads) { ExpectRoleAllowsExactly(v1::ROLE_VIEWER, {viewing_}); }

TEST_F(PermissionsTest, AnEditorEditsAndBranchesButCannotRelease) {
  ExpectRoleAllowsExactly(v1::ROLE_EDITOR, {viewing_, editing_});
}

TEST_F(PermissionsTest, AReleaserChangesWhatIsServedButCannotEdit) {
  ExpectRoleAllowsExactly(v1::ROLE_RELEASER, {viewing_, releasing_});
}

TEST_F(PermissionsTest, AnOwnerRunsTheAppButNotTheInstallation) {
  ExpectRoleAllowsExactly(v1::ROLE_OWNER, {viewing_, editing_, releasing_, managing_});
}

TEST_F(PermissionsTest, AGrantCoversItsScopeAndNothingBesideIt) {
  CreateCluster("eu");
  CreateNamespace("application2");
  CreateBranch();
  const Operator longer_name = In(app() + "2");
  longer_name.CreateApp();
  const std::string foreign = longer_name.Name();
  const std::string sibling = "dev/default/application2";
  const std::vector<std::string> places = {"dev", "@gray", sibling, "dev/eu", "prod", foreign};

  EXPECT_THAT(EditableWith("$ns", places), ElementsAre("dev", "@gray"));
  EXPECT_THAT(EditableWith("apps/$app/envs/dev/clusters/default", places),
              ElementsAre("dev", "@gray", sibling));
  EXPECT_THAT(EditableWith("apps/$app/envs/dev", places),
              ElementsAre("dev", "@gray", sibling, "dev/eu"));
  EXPECT_THAT(EditableWith("apps/$app", places),
              ElementsAre("dev", "@gray", sibling, "dev/eu", "prod"));
  EXPECT_THAT(EditableWith("apps/*/envs/dev", places),
              ElementsAre("dev", "@gray", sibling, "dev/eu", foreign));
  EXPECT_THAT(EditableWith("apps/$app/envs/*/clusters/*/namespaces/application", places),
              ElementsAre("dev", "@gray", "dev/eu", "prod"));
}

TEST_F(PermissionsTest, ListsShowOnlyWhatTheCallerHasARoleOn) {
  NewApp();
  CreateCluster("eu");
  CreateNamespace("db");
  const Operator viewer = As(NewUser(v1::ROLE_VIEWER, "$ns"));
  const auto names = [](const auto& resources) {
    std::vector<std::string> listed;
    for (const auto& resource : resources) listed.push_back(resource.name());
    return listed;
  };
  const std::string parent = "parent: 'apps/$app'";

  const auto apps = Must(viewer.Call<v1::ListAppsResponse>(v1::ListAppsRequest()));
  EXPECT_THAT(names(apps.apps()), ElementsAre("apps/" + app()));
  const auto clusters =
      Must(viewer.Call<v1::ListClustersResponse, v1::ListClustersRequest>(parent));
  EXPECT_THAT(names(clusters.clusters()),
              ElementsAre("apps/" + app() + "/envs/dev/clusters/default"));
  const auto namespaces =
      Must(viewer.Call<v1::ListNamespacesResponse, v1::ListNamespacesRequest>(parent));
  EXPECT_THAT(names(namespaces.namespaces()), ElementsAre(Name()));
  const auto definitions =
      Must(viewer.Call<v1::ListNamespaceDefinitionsResponse, v1::ListNamespaceDefinitionsRequest>(
          parent));
  EXPECT_THAT(names(definitions.definitions()),
              ElementsAre("apps/" + app() + "/namespaces/application"));
}

TEST_F(PermissionsTest, AnOwnerSeesOnlyTheGrantsThatTheyManage) {
  NewApp().NewUser(v1::ROLE_VIEWER);
  NewUser(v1::ROLE_EDITOR, "apps/$app/envs/prod");
  const std::string viewer = NewUser(v1::ROLE_VIEWER, "$ns");
  const std::string owner = NewUser(v1::ROLE_OWNER, "apps/$app/envs/dev");
  const auto scopes_seen_by = [&](const std::string& token) {
    const auto page =
        Must(As(token).Call<v1::ListGrantsResponse, v1::ListGrantsRequest>("scope: 'apps/*'"));
    std::vector<std::string> scopes;
    for (const v1::Grant& grant : page.grants()) scopes.push_back(grant.scope());
    return scopes;
  };

  EXPECT_THAT(scopes_seen_by(owner), UnorderedElementsAre(Name(), "apps/" + app() + "/envs/dev"));
  EXPECT_THAT(scopes_seen_by(viewer), IsEmpty());
}

TEST_F(PermissionsTest, AnotherAppsReleaseCannotBeReadOrComparedWithOnesOwn) {
  const std::string theirs = NewApp().Release({{"password", "hunter2"}}).release().name();
  Release({{"password", "mine"}});
  const Operator owner = As(NewUser(v1::ROLE_OWNER));
  const auto denied = FailsWith(reasons::kPermissionDenied);

  EXPECT_THAT(owner.Try<v1::DiffRequest>("name: '$ns' base: '$ns/releases/1'"), IsOk());
  EXPECT_THAT(owner.Try<v1::GetReleaseRequest>("name: '" + theirs + "'"), denied);
  EXPECT_THAT(owner.Try<v1::DiffRequest>("name: '$ns' base: '" + theirs + "'"), denied);
  EXPECT_THAT(owner.Try<v1::DiffRequest>("base: '$ns' name: '" + theirs + "'"), denied);
  EXPECT_THAT(owner.Try<v1::GetReleaseRequest>("name: 'apps/$app/../../" + theirs + "'"),
              FailsWith(reasons::kInvalidName));
}

TEST_F(PermissionsTest, ANameInTheBodyCannotRedirectAWriteToAnotherApp) {
  const std::string theirs = "apps/" + NewApp().app();
  const Operator owner = As(NewUser(v1::ROLE_OWNER));

  const auto cluster = Must(owner.Call<v1::Cluster, v1::CreateClusterRequest>(
      "parent: 'apps/$app/envs/dev' cluster_id: 'eu' cluster { name: '" + theirs +
      "/envs/dev/clusters/eu' }"));

  EXPECT_EQ(cluster.name(), "apps/" + app() + "/envs/dev/clusters/eu");
  EXPECT_THAT(Try<v1::GetClusterRequest>("name: '" + theirs + "/envs/dev/clusters/eu'"),
              FailsWith(reasons::kNotFound));
}

TEST_F(PermissionsTest, ResolvingInADataCentreNeedsTheRightToViewIt) {
  CreateCluster("eu");
  Release({{"password", "eu's"}}, "dev/eu");
  const Operator viewer = As(NewUser(v1::ROLE_VIEWER, "$ns"));

  EXPECT_THAT(viewer.Try<v1::ResolveRequest>("name: '$ns' data_center: 'eu'"),
              FailsWith(reasons::kPermissionDenied));
}

TEST_F(PermissionsTest, ARefusalDoesNotSayWhetherTheResourceExists) {
  const Operator outsider = As(NewApp().NewUser(v1::ROLE_OWNER));
  const absl::Status while_it_exists = outsider.Try<v1::GetDraftRequest>("name: '$ns'");
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app'"));

  EXPECT_THAT(while_it_exists, FailsWith(reasons::kPermissionDenied));
  EXPECT_EQ(outsider.Try<v1::GetDraftRequest>("name: '$ns'"), while_it_exists);
}

TEST_F(PermissionsTest, AnOwnerCannotGrantBeyondTheirOwnScope) {
  const auto grant = [](const std::string& role, const std::string& scope) {
    return "validate_only: true grant { grantee: 'users/admin' role: " + role + " scope: '" +
           scope + "' }";
  };
  const Operator of_dev = As(NewUser(v1::ROLE_OWNER, "apps/$app/envs/dev"));
  const Operator of_every_app = As(NewUser(v1::ROLE_OWNER, "apps/*"));
  const auto denied = FailsWith(reasons::kPermissionDenied);

  EXPECT_THAT(of_dev.Try<v1::GrantRoleRequest>(grant("ROLE_OWNER", "$ns")), IsOk());
  for (const char* scope : {"apps/$app", "apps/$app/envs/*", "apps/*/envs/dev"}) {
    EXPECT_THAT(of_dev.Try<v1::GrantRoleRequest>(grant("ROLE_VIEWER", scope)), denied) << scope;
  }
  EXPECT_THAT(of_every_app.Try<v1::GrantRoleRequest>(grant("ROLE_OWNER", "apps/*")), IsOk());
  const std::string administrator = grant("ROLE_ADMINISTRATOR", "apps/*");
  EXPECT_THAT(of_every_app.Try<v1::GrantRoleRequest>(administrator), denied);
  EXPECT_THAT(of_every_app.Try<v1::RevokeRoleRequest>(administrator), denied);
}

TEST_F(PermissionsTest, GrantsAndLimitsEndWithTheirAppAndDoNotPassToItsNamesake) {
  const Operator user = As(NewUser(v1::ROLE_OWNER));
  const Operator token = As(NewToken(v1::ROLE_OWNER));
  ASSERT_THAT(user.Try<v1::GetDraftRequest>("name: '$ns'"), IsOk());
  ASSERT_THAT(token.Try<v1::GetDraftRequest>("name: '$ns'"), IsOk());

  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app'"));
  CreateApp();

  EXPECT_THAT(user.Try<v1::GetDraftRequest>("name: '$ns'"), FailsWith(reasons::kPermissionDenied));
  // With its only limit gone, it must not become as strong as its user, the administrator.
  EXPECT_THAT(token.Try<v1::GetDraftRequest>("name: '$ns'"), FailsWith(reasons::kPermissionDenied));
}

}  // namespace
}  // namespace serin::test

// Paging, update masks and etags, which mean the same in every method.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;

class ConventionsTest : public StackTest {
 protected:
  // Expects that a list, read one result at a time, is the same as when it is read at once.
  template <typename Response, typename Message>
  void ExpectPagesAddUp(const Operator& user, const std::string& query) const {
    SCOPED_TRACE(Message::descriptor()->name());
    auto request = Request<Message>(query + " page_size: 1000");
    const Response whole = Must(user.Call<Response>(request));
    const int size = whole.GetReflection()->FieldSize(whole, Response::descriptor()->field(0));
    ASSERT_GE(size, 2);

    request.set_page_size(1);
    Response joined;
    for (int i = 1; i <= size; ++i) {
      const Response page = Must(user.Call<Response>(request));
      EXPECT_EQ(page.next_page_token().empty(), i == size);
      request.set_page_token(page.next_page_token());
      joined.MergeFrom(page);
    }
    joined.clear_next_page_token();
    EXPECT_EQ(joined.DebugString(), whole.DebugString());

    request.set_page_size(-1);
    EXPECT_THAT(user.Try(request), FailsWith(reasons::kInvalidField, "page_size"));
  }

  absl::StatusOr<v1::App> Update(const std::string& fields, const std::string& mask = "") const {
    return Call<v1::App, v1::UpdateAppRequest>(
        absl::StrCat("app { name: 'apps/$app' ", fields, " } update_mask { ", mask, " }"));
  }
  static std::vector<std::string> TextsOf(const absl::StatusOr<v1::App>& result) {
    const v1::App updated = Must(result);
    return {updated.display_name(), updated.description()};
  }
};

TEST_F(ConventionsTest, EveryListCanBeReadOneResultAtATime) {
  // Past nine, where numbers and their text sort differently.
  for (int i = 0; i < 11; ++i) Release({{"k", absl::StrCat(i)}});
  for (const std::string id : {"a", "B", "a-b", "a.b"}) {
    CreateCluster(id);
    CreatePublicNamespace(app() + id);
    CreateBranch("@" + id);
    NewUser(v1::ROLE_VIEWER);
    NewToken(v1::ROLE_VIEWER);
  }
  const std::string in_app = "parent: 'apps/$app'";

  ExpectPagesAddUp<v1::ListEnvironmentsResponse, v1::ListEnvironmentsRequest>(*this, "");
  ExpectPagesAddUp<v1::ListClustersResponse, v1::ListClustersRequest>(*this, in_app);
  ExpectPagesAddUp<v1::ListNamespacesResponse, v1::ListNamespacesRequest>(*this, in_app);
  ExpectPagesAddUp<v1::ListNamespaceDefinitionsResponse, v1::ListNamespaceDefinitionsRequest>(
      *this, in_app);
  ExpectPagesAddUp<v1::ListNamespaceDefinitionsResponse, v1::ListPublicNamespacesRequest>(*this,
                                                                                          "");
  ExpectPagesAddUp<v1::ListReleasesResponse, v1::ListReleasesRequest>(*this, "parent: '$ns'");
  ExpectPagesAddUp<v1::ListBranchesResponse, v1::ListBranchesRequest>(*this, "parent: '$ns'");
  ExpectPagesAddUp<v1::ListUsersResponse, v1::ListUsersRequest>(*this, "");
  ExpectPagesAddUp<v1::ListTokensResponse, v1::ListTokensRequest>(*this, "parent: 'users/admin'");
  ExpectPagesAddUp<v1::ListGrantsResponse, v1::ListGrantsRequest>(*this, "scope: 'apps/$app'");
}

TEST_F(ConventionsTest, PagesAreFullThoughTheCallerMayNotSeeEverything) {
  Must(Try<v1::CreateUserRequest>("user_id: '$app'"));
  for (const std::string suffix : {"-1", "-2-hidden", "-3-hidden", "-4"}) {
    In(app() + suffix).CreateApp();
    if (suffix.ends_with("hidden")) continue;
    Must(Try<v1::GrantRoleRequest>(
        "grant { grantee: 'users/$app' role: ROLE_VIEWER scope: 'apps/$app" + suffix + "' }"));
  }
  const Operator viewer = As(Must(Call<v1::CreateTokenResponse, v1::CreateTokenRequest>(
                                      "parent: 'users/$app' token_id: 't'"))
                                 .secret());

  const auto first = Must(viewer.Call<v1::ListAppsResponse, v1::ListAppsRequest>("page_size: 1"));
  const auto second = Must(viewer.Call<v1::ListAppsResponse, v1::ListAppsRequest>(
      "page_size: 1 page_token: '" + first.next_page_token() + "'"));

  ASSERT_EQ(second.apps_size(), 1);
  EXPECT_EQ(second.apps(0).name(), "apps/" + app() + "-4");
}

TEST_F(ConventionsTest, APageHoldsAHundredByDefaultAndNewResultsDoNotShiftTheNext) {
  for (int i = 1; i <= 101; ++i) Release({{"k", absl::StrCat(i)}});
  const auto list = [&](const std::string& fields) {
    return Must(Call<v1::ListReleasesResponse, v1::ListReleasesRequest>("parent: '$ns' " + fields));
  };

  const v1::ListReleasesResponse first = list("");
  Release({{"k", "meanwhile"}});
  const v1::ListReleasesResponse second = list("page_token: '" + first.next_page_token() + "'");

  EXPECT_EQ(first.releases_size(), 100);
  ASSERT_EQ(second.releases_size(), 1);
  EXPECT_EQ(second.releases(0).number(), 1);
  EXPECT_EQ(list("page_size: 2147483647").releases_size(), 102);
}

TEST_F(ConventionsTest, APageTokenIsGoodOnlyForItsQuery) {
  const auto page = Must(
      Call<v1::ListClustersResponse, v1::ListClustersRequest>("parent: 'apps/$app' page_size: 1"));
  const std::string next = "parent: 'apps/$app' page_token: '" + page.next_page_token() + "'";
  const auto refused = FailsWith(reasons::kInvalidField, "page_token");

  EXPECT_THAT(Try<v1::ListClustersRequest>(next), IsOk());
  EXPECT_THAT(NewApp().Try<v1::ListClustersRequest>(next), refused);
  EXPECT_THAT(Try<v1::ListNamespacesRequest>(next), refused);
  EXPECT_THAT(Try<v1::ListClustersRequest>("parent: 'apps/$app' page_token: 'garbage'"), refused);
}

TEST_F(ConventionsTest, AnUpdateWritesTheFieldsInItsMaskOrElseThoseThatAreSet) {
  EXPECT_THAT(TextsOf(Update("display_name: 'a' description: 'b'")), ElementsAre("a", "b"));
  EXPECT_THAT(TextsOf(Update("description: 'c'")), ElementsAre("a", "c"));
  EXPECT_THAT(TextsOf(Update("display_name: 'x'", "paths: 'description'")), ElementsAre("a", ""));
  EXPECT_THAT(TextsOf(Update("description: 'd'", "paths: '*'")), ElementsAre("", "d"));
  for (const char* mask : {"paths: 'colour'", "paths: 'name'", "paths: 'create_time'"}) {
    EXPECT_THAT(Update("", mask), FailsWith(reasons::kInvalidField, "update_mask")) << mask;
  }
}

TEST_F(ConventionsTest, AnEtagIsGoodForOneChange) {
  const auto expect_good_once = [&](const rpc::Message& request) {
    EXPECT_THAT(Try(request), IsOk());
    EXPECT_THAT(Try(request), FailsWith(reasons::kStaleEtag)) << request.GetTypeName();
  };

  v1::UpdateAppRequest of_app;
  *of_app.mutable_app() = Must(Call<v1::App, v1::GetAppRequest>("name: 'apps/$app'"));
  of_app.mutable_app()->set_description("changed");
  expect_good_once(of_app);

  v1::UpdateUserRequest of_user;
  *of_user.mutable_user() = Must(Call<v1::User, v1::CreateUserRequest>("user_id: '$app'"));
  of_user.mutable_user()->set_display_name("changed");
  expect_good_once(of_user);

  v1::UpdateEnvironmentRequest of_environment;
  *of_environment.mutable_environment() =
      Must(Call<v1::Environment, v1::GetEnvironmentRequest>("name: 'envs/prod'"));
  of_environment.mutable_environment()->set_description(app());
  expect_good_once(of_environment);

  expect_good_once(Request<v1::SetBranchRulesRequest>(
      "name: '$ns/branches/gray' rules { percent: 1 } etag: '" + CreateBranch().etag() + "'"));
}

}  // namespace
}  // namespace serin::test

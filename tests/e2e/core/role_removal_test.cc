// Grants and tokens' limits end with the cluster or namespace that they name.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "serin/v1/imports.pb.h"
#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

class RoleRemovalTest : public CommandLineTest<StackTest> {
 protected:
  // A user who is granted the viewer role on `scope`, and a token that is limited to it.
  std::vector<Operator> ViewersOf(const std::string& scope) const {
    return {As(NewUser(v1::ROLE_VIEWER, scope)), As(NewToken(v1::ROLE_VIEWER, scope))};
  }

  static void ExpectAccess(bool allowed, const std::vector<Operator>& viewers,
                           const std::string& place) {
    for (const Operator& viewer : viewers) {
      const absl::Status status =
          viewer.Try<v1::GetDraftRequest>("name: '" + viewer.Name(place) + "'");
      if (allowed) {
        EXPECT_THAT(status, IsOk()) << place;
      } else {
        EXPECT_THAT(status, FailsWith(reasons::kPermissionDenied)) << place;
      }
    }
  }
};

TEST_F(RoleRemovalTest, RolesOnAClusterDoNotPassToItsNamesake) {
  Out("serin cluster create shop/dev eu; serin cluster create shop/prod eu");
  const auto of_cluster = ViewersOf("apps/$app/envs/dev/clusters/EU");
  const auto of_namespace = ViewersOf(Name("dev/eu"));
  const auto of_each = ViewersOf("apps/$app/envs/*/clusters/eu");
  const auto of_pattern = ViewersOf("apps/*/envs/*/clusters/eu");
  const auto of_prod = ViewersOf("apps/$app/envs/prod/clusters/eu");

  Out("serin cluster delete shop/dev eu");
  ExpectAccess(true, of_each, "prod/eu");
  ExpectAccess(true, of_prod, "prod/eu");
  Out("serin cluster delete shop/prod eu; serin cluster create shop/dev eu");

  ExpectAccess(false, of_cluster, "dev/eu");
  ExpectAccess(false, of_namespace, "dev/eu");
  ExpectAccess(false, of_each, "dev/eu");
  ExpectAccess(true, of_pattern, "dev/eu");
}

TEST_F(RoleRemovalTest, ARoleOnAClusterInEveryEnvironmentEndsWithTheLastThatHasOne) {
  Out("serin env create shop; serin cluster create shop/shop eu");
  const auto of_eu = ViewersOf("apps/$app/envs/*/clusters/eu");
  const auto of_default = ViewersOf("apps/$app/envs/*/clusters/default");

  Out("serin env delete shop; serin cluster create shop/dev eu");

  ExpectAccess(false, of_eu, "dev/eu");
  ExpectAccess(true, of_default, "dev");
}

TEST_F(RoleRemovalTest, RolesOnANamespaceDoNotPassToItsNamesake) {
  const Operator other = NewApp();
  CreateNamespace("db");
  other.CreateNamespace("db");
  const auto of_one = ViewersOf(Name("dev/default/DB"));
  const auto of_each = ViewersOf("apps/$app/envs/*/clusters/*/namespaces/db");
  const Operator of_other = other.As(other.NewUser(v1::ROLE_VIEWER, other.Name("dev/default/db")));

  Out("serin namespace delete shop db");
  CreateNamespace("db");

  ExpectAccess(false, of_one, "dev/default/db");
  ExpectAccess(false, of_each, "dev/default/db");
  ExpectAccess(true, {of_other}, "dev/default/db");
}

TEST_F(RoleRemovalTest, RolesOnAnOverrideEndWithItOrWithThePublicNamespace) {
  const Operator owner = NewApp();
  const std::string shared = owner.app() + "-shared";
  const std::string place = "dev/default/" + shared;
  owner.CreatePublicNamespace(shared);
  const auto of_override = ViewersOf(Name(place));
  const auto of_each = ViewersOf("apps/$app/envs/*/clusters/*/namespaces/" + shared);
  CreateOverride(place);
  ExpectAccess(true, of_override, place);

  Must(Try<v1::DeleteOverrideRequest>("name: '" + Name(place) + "'"));
  CreateOverride(place);
  ExpectAccess(false, of_override, place);
  ExpectAccess(true, of_each, place);

  Must(owner.Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));
  CreateNamespace(shared);
  ExpectAccess(false, of_each, place);
}

TEST_F(RoleRemovalTest, AnImportBringsAGrantAgainWithItsNamespaceButNotOneThatWasRevoked) {
  const std::string scope = Name("dev/default/db");
  const auto bring = [&] {
    std::string request = "users { name: 'users/$app' }";
    for (const char* role : {"ROLE_EDITOR", "ROLE_RELEASER"}) {
      absl::StrAppend(&request, " grants { grant { grantee: 'users/$app' role: ", role, " scope: '",
                      scope, "' } }");
    }
    Must(Try<v1::ImportDataRequest>(request));
  };
  CreateNamespace("db");
  bring();
  Out("serin grant remove shop --role releaser --on shop/dev/default/db");

  Out("serin namespace delete shop db");
  EXPECT_EQ(Json("serin grant list shop --json").size(), 0);
  CreateNamespace("db");
  bring();

  const nlohmann::json grants = Json("serin grant list shop --json");
  ASSERT_EQ(grants.size(), 1);
  EXPECT_EQ(grants.at(0).at("role"), "ROLE_EDITOR");
}

}  // namespace
}  // namespace serin::test

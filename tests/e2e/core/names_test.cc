// One rule for names, in storage, replicas, streams and permissions.

#include <string>
#include <vector>

#include "absl/strings/ascii.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class NamesTest : public StackTest {};

TEST_F(NamesTest, EverySpellingOfANameFollowsTheSameNamespace) {
  const Operator shop = In("Shop-" + app());
  shop.CreateApp();
  shop.CreateCluster("Eu");
  shop.Release({{"k", "1"}}, "dev/Eu");
  const std::string client = "app: 'shop-" + app() + "' cluster: 'EU'";
  const std::vector<std::string> spellings = {"APPLICATION", "application ",
                                              "Application.PROPERTIES"};
  const WatchClient& watcher = Connect(client, spellings);
  for (const std::string& ns : spellings) EXPECT_EQ(Served(client, ns), (Values{{"k", "1"}}));

  const v1::ReleaseOutcome outcome =
      In(absl::AsciiStrToUpper(shop.app())).Release({{"k", "2"}}, "DEV/eu/application.properties");

  EXPECT_EQ(outcome.release().name(), shop.Name("dev/Eu") + "/releases/2");
  for (const std::string& ns : spellings) {
    watcher.WaitFor("k", "2", ns);
    EXPECT_EQ(Served(client, ns), (Values{{"k", "2"}}));
  }
}

TEST_F(NamesTest, ANameThatDiffersOnlyInCaseIsTaken) {
  CreateNamespace("db.json");
  CreateBranch("@blue");
  const auto taken = FailsWith(reasons::kAlreadyExists);

  for (const std::string id : {"DB.json", "db.json ", "application.properties"}) {
    EXPECT_THAT(
        Try<v1::CreateNamespaceDefinitionRequest>("parent: 'apps/$app' namespace_id: '" + id + "'"),
        taken);
  }
  EXPECT_THAT(Try<v1::CreateAppRequest>("app_id: '" + absl::AsciiStrToUpper(app()) + "'"), taken);
  EXPECT_THAT(Try<v1::CreateClusterRequest>("parent: 'apps/$app/envs/dev' cluster_id: 'Default'"),
              taken);
  EXPECT_THAT(Try<v1::CreateEnvironmentRequest>("environment_id: 'DEV'"), taken);
  EXPECT_THAT(Try<v1::CreateUserRequest>("user_id: 'Admin'"), taken);
  EXPECT_THAT(Try<v1::CreateBranchRequest>("parent: '$ns' branch_id: 'BLUE'"),
              FailsWith(reasons::kBranchExists));
}

TEST_F(NamesTest, AGrantHoldsForEverySpelling) {
  const std::string loud =
      In(absl::AsciiStrToUpper(app())).Name("DEV/Default/Application.properties");

  EXPECT_THAT(As(NewUser(v1::ROLE_VIEWER, loud)).Try<v1::GetDraftRequest>("name: '$ns'"), IsOk());
  EXPECT_THAT(As(NewUser(v1::ROLE_VIEWER, "$ns")).Try<v1::GetDraftRequest>("name: '" + loud + "'"),
              IsOk());
}

TEST_F(NamesTest, KeysAndValuesAreExact) {
  const Values values = {{"Ttl", "1"}, {"TTL", "2"}, {"ttl ", " 3 "}, {"empty", ""}};

  Release(values);

  EXPECT_EQ(Served(), values);
}

TEST_F(NamesTest, AnIdThatCouldBeMistakenForAPathOrAPatternIsRefused) {
  for (const std::string id :
       {"", "*", "a/b", "..", ".hidden", "a b", "a@b", "a+b", "商店", "a\\0"}) {
    EXPECT_THAT(Try<v1::CreateAppRequest>("app_id: '" + id + "'"), FailsWith(reasons::kInvalidName))
        << id;
  }
}

}  // namespace
}  // namespace serin::test

// How apps, clusters, namespaces and environments decide what a client is served.

#include <string>

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class CatalogTest : public StackTest {};

TEST_F(CatalogTest, AClientFallsBackFromItsClusterToItsDataCentreToDefault) {
  for (const char* cluster : {"blue", "eu", "unpublished"}) CreateCluster(cluster);
  for (const std::string cluster : {"default", "blue", "eu"}) {
    Release({{"from", cluster}}, "dev/" + cluster);
  }
  const auto from = [&](const std::string& client) { return Served(client).at("from"); };

  EXPECT_EQ(from("cluster: 'blue' data_center: 'eu'"), "blue");
  EXPECT_EQ(from("cluster: 'unpublished' data_center: 'eu'"), "eu");
  EXPECT_EQ(from("cluster: 'default' data_center: 'eu'"), "eu");
  EXPECT_EQ(from("cluster: 'unpublished'"), "default");
  EXPECT_EQ(from("cluster: 'unknown' data_center: 'nowhere'"), "default");
  EXPECT_EQ(Resolved("data_center: 'eu'", "dev/unpublished"), (Values{{"from", "eu"}}));
}

TEST_F(CatalogTest, AClustersOwnReleaseWinsOutrightEvenIfEmptyUntilTheClusterIsDeleted) {
  Release({{"k", "default"}});
  const WatchClient& client = Connect("cluster: 'eu'");
  CreateCluster("eu");

  const auto publish = Request<v1::PublishRequest>("force: true name: '" + Name("dev/eu") + "'");
  EXPECT_THAT(Must(Call<v1::ReleaseOutcome>(publish)).warnings(),
              ElementsAre(HasSubstr("default cluster's release")));
  client.WaitFor("k", kMissing);
  EXPECT_NE(client.view_id(), "");

  Must(Try<v1::DeleteClusterRequest>("name: 'apps/$app/envs/dev/clusters/eu' force: true"));
  client.WaitFor("k", "default");
}

TEST_F(CatalogTest, AClientMayWatchWhatDoesNotExistYet) {
  const Operator later = In(app() + "-later");
  const std::string shared = later.app() + ".common";
  const WatchClient& own = Connect("app: '" + later.app() + "'", {"db"});
  const WatchClient& reader = Connect("", {shared});

  later.CreateApp();
  later.CreateNamespace("db");
  later.CreatePublicNamespace(shared);
  later.Release({{"k", "private"}}, "dev/default/db");
  later.Release({{"k", "public"}}, "dev/default/" + shared);

  own.WaitFor("k", "private");
  reader.WaitFor("k", "public");
  EXPECT_THAT(own.ValuesSeen("k"), ElementsAre(kMissing, "private"));
}

TEST_F(CatalogTest, ADeletedNamespaceLeavesItsClientsAndItsNamesakeStartsAfresh) {
  const std::string place = "dev/default/db";
  CreateNamespace("db");
  Release({{"k", "old"}}, place);
  StartGray({{"k", "gray"}}, "labels: 'canary'", place + "@gray");
  const std::string old_view = Resolve("", place).view_id();
  const WatchClient& canary = Connect("labels: 'canary'", {"db"});

  Must(Try<v1::DeleteNamespaceDefinitionRequest>("name: 'apps/$app/namespaces/db' force: true"));
  canary.WaitForView("");
  CreateNamespace("db");

  EXPECT_EQ(Release({{"k", "new"}}, place).release().number(), 1);
  canary.WaitFor("k", "new");
  EXPECT_NE(canary.view_id(), old_view);
}

TEST_F(CatalogTest, EnvironmentsAreApartAndADeletedAppLeavesThemAll) {
  const WatchClient& in_dev = Connect();
  const WatchClient& in_prod = ConnectTo(prod_replica());
  Release({{"k", "dev"}}, "dev");
  Release({{"k", "prod"}}, "prod");
  in_dev.WaitFor("k", "dev");
  in_prod.WaitFor("k", "prod");

  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));

  in_dev.WaitForView("");
  in_prod.WaitForView("");
  EXPECT_THAT(in_dev.ValuesSeen("k"), ElementsAre(kMissing, "dev", kMissing));
  EXPECT_THAT(in_prod.ValuesSeen("k"), ElementsAre(kMissing, "prod", kMissing));
}

TEST_F(CatalogTest, ANewEnvironmentHasEveryAppsNamespacesAndOnceUsedNeedsForceToDelete) {
  CreateNamespace("db");
  Must(Try<v1::CreateEnvironmentRequest>("environment_id: '$app'"));
  Release({{"k", "1"}}, app() + "/default/db");

  EXPECT_THAT(Try<v1::DeleteEnvironmentRequest>("name: 'envs/$app'"), FailsWith(reasons::kInUse));
  EXPECT_THAT(Try<v1::DeleteEnvironmentRequest>("name: 'envs/$app' force: true"), IsOk());
}

TEST_F(CatalogTest, TheDefaultClusterAndNamespaceGoOnlyWithTheirApp) {
  const auto built_in = FailsWith(reasons::kBuiltIn);

  EXPECT_THAT(Try<v1::DeleteClusterRequest>("name: 'apps/$app/envs/dev/clusters/default'"),
              built_in);
  EXPECT_THAT(Try<v1::DeleteNamespaceDefinitionRequest>("name: 'apps/$app/namespaces/application'"),
              built_in);
  EXPECT_THAT(Try<v1::DeleteOverrideRequest>("name: '$ns'"), built_in);
}

}  // namespace
}  // namespace serin::test

// Nacos's clients after `serin migrate nacos`, in a closed environment.

#include "tests/compat/nacos/scenario.h"
#include "tests/e2e/nacos/migrate_database.h"

namespace serin::test {
namespace {

class NacosMigratedClientTest : public NacosStackTest {
 protected:
  NacosMigratedClientTest() { CloseEnvironments(); }
};

TEST_F(NacosMigratedClientTest, ReadsTheSameValuesWithItsOldPassword) {
  const NacosDatabase nacos;
  const Outcome migrated = Serin({"migrate", "nacos", "--from-mysql", nacos.url(), "--env", "dev",
                                  "--sign-in", "on", "--split", "orders*=orders"});
  ASSERT_EQ(migrated.exit_code, 0) << migrated;
  AwaitReplicas();

  const nlohmann::json orders{{"name", "orders.properties"}, {"group", "DEFAULT_GROUP"}};
  for (const NacosSdk sdk : {NacosSdk::kJava2, NacosSdk::kGo}) {
    SCOPED_TRACE(NameOf(sdk));
    // The refusals come first, so that no cache can answer in their place.
    NacosDriver& client = StartDriver(sdk, {{"username", "orders"}, {"password", "wrong"}});
    EXPECT_FALSE(client.Try("get", orders).ok());
    Open(client, {{"username", "orders"}, {"password", "old-secret"}, {"tenant", "7c1f-eu"}});
    EXPECT_FALSE(client.Try("get", orders).ok());

    Open(client, {{"username", "orders"}, {"password", "old-secret"}});
    EXPECT_EQ(client.Do("get", orders), "timeout=30\npool=8\nname=订单\n");
    EXPECT_EQ(client.Do("get", {{"name", "db.json"}, {"group", "shop"}}), R"({"host": "db"})");
    Open(client, {{"username", "nacos"}, {"password", "nacos"}, {"tenant", "7c1f-eu"}});
    EXPECT_EQ(client.Do("get", orders), "timeout=60\n");
  }
}

}  // namespace
}  // namespace serin::test

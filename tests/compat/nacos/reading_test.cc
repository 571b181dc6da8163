// Reading and listening for configuration, in an open environment.

#include <algorithm>

#include "serin/v1/clients.pb.h"
#include "tests/compat/nacos/scenario.h"

namespace serin::test {
namespace {

using ::testing::AnyOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class NacosReadingTest : public NacosScenario {
 protected:
  void AwaitWatcher() const {
    WaitUntil("the client is watching", [this] {
      const auto page = Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns'");
      return std::ranges::any_of(Must(page).clients(), &v1::Client::watching);
    });
  }

  // The rule must pick the client, and the client must leave the branch with the rule.
  void ExpectPicked(NacosDriver& client, const std::string& rule) const {
    SetRules({rule});
    client.Await(kApplication, "pool=1\n");
    EXPECT_EQ(client.Do("get", Config()), "pool=1\n");
    SetRules({"ips: '127.0.0.99'"});
    client.Await(kApplication, "pool=16\n");
  }
};

TEST_P(NacosReadingTest, ReadsListensAndFollowsABranch) {
  const std::string yaml = "# 问候\ngreeting: \"你好 a&b+c%\"\n";
  Release({{"pool", "8"}});
  AwaitReplicas();
  NacosDriver& client = StartClient({{"grayLabel", "canary"}, {"labels", "zone=eu"}});

  EXPECT_EQ(client.Do("get", Config()), "pool=8\n");
  EXPECT_THAT(client.Do("get", Config("later.yaml")), AnyOf(nlohmann::json(), nlohmann::json("")));
  client.Do("listen", Config());
  client.Do("listen", Config("later.yaml"));
  AwaitWatcher();

  Set({{"pool", "16"}});
  const Outcome published = Serin({"publish", app() + "/dev", "--wait"});
  EXPECT_EQ(published.exit_code, 0) << published;
  EXPECT_THAT(published.out + published.err, HasSubstr("1 of 1 clients"));
  client.Await(kApplication, "pool=16\n");
  EXPECT_THAT(Serin({"clients", app() + "/dev"}).out,
              ContainsRegex("127.0.0.11 +canary[^ ]* +nacos +- +2 +- +delivered"));

  CreateNamespace("later.yaml");
  Import(yaml, "dev/default/later.yaml");
  Publish("dev/default/later.yaml");
  client.Await("later.yaml", yaml);
  // What follows is too fast for Go's client, which allows itself five reads a second.
  EXPECT_THAT(client.complaints(), IsEmpty());

  StartGray({{"pool", "1"}}, "ips: '127.0.0.99'");
  ExpectPicked(client, "ips: '127.0.0.11'");
  ExpectPicked(client, "labels: 'canary'");
  if (SpeaksGrpc()) ExpectPicked(client, "labels: 'zone=eu'");
  Promote();
  client.Await(kApplication, "pool=1\n");

  // Another tenant does not fall back to the default one.
  CreateCluster("eu");
  AwaitReplicas();
  Open(client, {{"tenant", "eu"}});
  EXPECT_THAT(client.Do("get", Config()), AnyOf(nlohmann::json(), nlohmann::json("")));
  client.Do("listen", Config());
  Release({{"pool", "4"}}, "dev/eu");
  client.Await(kApplication, "pool=4\n");
}

FOR_EACH_NACOS_SDK(NacosReadingTest);

}  // namespace
}  // namespace serin::test

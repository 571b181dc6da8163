// agollo, in the Go program of agollo/.

#include "tests/compat/apollo_client_test.h"

namespace serin::test {
namespace {

class AgolloTest : public ApolloClientTest {
 protected:
  Arguments Agollo(const std::string& label, const std::string& secret) const {
    // Without isBackupConfig it writes no file. It finds its address without sending anything.
    const nlohmann::json settings{{"appId", app()},
                                  {"cluster", "default"},
                                  {"namespaceName", "application,db.yml"},
                                  {"ip", MetaServer()},
                                  {"label", label},
                                  {"secret", secret},
                                  {"backupConfigPath", scratch().native()}};
    return {SERIN_GO_DIR "/agollo", settings.dump()};
  }

  static constexpr const char* kFirstValues =
      "application map[greeting:你好 timeout:30]\ndb.yml map[db.hosts:[a b]]\n";
};

TEST_F(AgolloTest, WithAnAccessKeyItFollowsReleasesAndAGrayRelease) {
  const std::string secret = RequireAccessKey();
  Program canary(Agollo("canary", secret), {.directory = scratch()});
  Program regular(Agollo("regular", secret), {.directory = scratch()});
  canary.WaitForOutput(kFirstValues);
  regular.WaitForOutput(kFirstValues);

  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  Unset("greeting");
  Publish();
  ReleaseStandby("c");
  canary.WaitForOutput("application map[timeout:5]\n");
  regular.WaitForOutput("application map[timeout:30]\n");
  regular.WaitForOutput("db.yml map[db.hosts:[a c]]\n");
  EXPECT_THAT(regular.out(), ::testing::Not(::testing::HasSubstr("timeout:5")));

  Promote();
  regular.WaitForOutput("application map[timeout:5]\n");
}

// Given no secret, it still signs each request.
TEST_F(AgolloTest, WithoutAKeyItReadsAnOpenAppThroughAReplicasRestartAndDeath) {
  Served();
  Program client(Agollo("", ""), {.directory = scratch()});
  client.WaitForOutput(kFirstValues);

  replica().Kill();
  Release({{"timeout", "5"}});
  Start(replica());
  client.WaitForOutput("timeout:5]\n");

  replica().Kill();
  Release({{"timeout", "6"}});
  client.WaitForOutput("timeout:6]\n");
}

}  // namespace
}  // namespace serin::test

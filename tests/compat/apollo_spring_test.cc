// apollo-client, in the Spring Boot application of apollo-spring/.

#include "tests/compat/apollo_client_test.h"
#include "tests/compat/java.h"

namespace serin::test {
namespace {

class ApolloSpringTest : public ApolloClientTest {
 protected:
  Arguments Shop(const std::string& label, const std::string& secret) const {
    const std::string settings =
        WriteFile(label + ".properties",
                  absl::StrCat("app.id=", app(), "\napollo.meta=", MetaServer(),
                               "\napollo.label=", label, "\napollo.access-key.secret=", secret,
                               "\napollo.cache-dir=", (scratch() / label).native(),
                               "\napollo.bootstrap.enabled=true"
                               "\napollo.bootstrap.namespaces=application,db.yml\n"));
    // By default, the client asks DNS for its interfaces' names, and reads /opt/settings.
    return JavaProgram("apollo-spring", "shop.Shop",
                       {"spring.config.location=" + settings, "host.ip=127.0.0.1",
                        "apollo.path.server.properties=" + WriteFile("server.properties", ""),
                        "apollo.longPollingInitialDelayInMills=0", "file.encoding=UTF-8",
                        "stdout.encoding=UTF-8"});
  }
};

TEST_F(ApolloSpringTest, InjectedValuesFollowReleasesAGrayReleaseAndARestart) {
  Release({{"checkout.enabled", "true"}});
  const std::string secret = RequireAccessKey();
  Program canary(Shop("canary", secret), {.directory = scratch()});
  Program regular(Shop("regular", secret), {.directory = scratch()});
  const auto await_both = [&](const std::string& text) {
    canary.WaitForOutput(text);
    regular.WaitForOutput(text);
  };
  await_both("checkout is enabled\n");
  await_both("greeting=你好 timeout=30 standby=b\n");

  Unset("greeting");
  Publish();
  ReleaseStandby("c");
  await_both("greeting=none timeout=30 standby=c\n");

  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  canary.WaitForOutput("greeting=none timeout=5 standby=c\n");
  Release({{"greeting", "hello"}});
  canary.WaitForOutput("greeting=hello timeout=5 standby=c\n");
  regular.WaitForOutput("greeting=hello timeout=30 standby=c\n");
  EXPECT_THAT(regular.out(), ::testing::Not(::testing::HasSubstr("timeout=5")));
  Promote();
  regular.WaitForOutput("greeting=hello timeout=5 standby=c\n");

  replica(0).Kill();
  replica(1).Kill();
  Release({{"timeout", "6"}});
  Start(replica(0));
  Start(replica(1));
  await_both("greeting=hello timeout=6 standby=c\n");
}

}  // namespace
}  // namespace serin::test

// Spring Cloud's own config client, in a Spring Boot application.

#include <string>

#include "absl/strings/str_cat.h"

#include "serin/v1/keys.pb.h"
#include "tests/compat/java.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

constexpr const char* kShopYaml = R"(shop:
  who: base
  timeout: 30s
  open: NO
  limit: 0x20000000000001
  hosts: [a, b, c]
  codes: {404: missing}
  url: http://${db.host}/é
spring.profiles.group.live: prod
---
spring.config.activate.on-profile: "!prod"
shop.codes.500: verbose
---
spring.profiles: prod
shop.hosts: [p]
---
spring.config.activate.on-cloud-platform: kubernetes
shop.who: pod
)";

class SpringCloudTest : public StackTest {
 protected:
  void PublishFile(const std::string& ns, const std::string& text) const {
    CreateNamespace(ns);
    Import(text, "dev/default/" + ns);
    Publish("dev/default/" + ns);
  }

  // An argument of Shop.java. `address` follows /spring.
  std::string Start(const std::string& name, const std::string& flags = "",
                    const std::string& address = "") const {
    return absl::StrCat(name, " --spring.config.import=configserver:http://",
                        replica().http_address(), "/spring", address, " ", flags);
  }

  void CatchUp() const { ServedBy(replica(), LatestRevision(), "observer: true").IgnoreError(); }

  // Spring Cloud looks up the machine's name, which the hosts file keeps from any name server.
  Arguments Shop(const Arguments& starts) const {
    CatchUp();
    Arguments command =
        JavaProgram("spring-cloud", "Shop",
                    {"spring.application.name=" + app(), "spring.main.banner-mode=off",
                     "logging.level.root=off", "file.encoding=UTF-8",
                     "jdk.net.hosts.file=" + WriteFile("hosts", "127.0.0.1 localhost\n")});
    command.insert(command.end(), starts.begin(), starts.end());
    return command;
  }
};

TEST_F(SpringCloudTest, StartsWithTheFilesOfItsProfilesOrNotAtAll) {
  Release({{"db.host", "db1"}});
  PublishFile("application.yml", kShopYaml);
  PublishFile("application-prod.yml", "shop.timeout: 5s\n");
  PublishFile("application-eu.yml", "shop: {who: eu, timeout: 7s}\n");
  CreateCluster("release-2");
  Release({{"db.host", "db2"}}, "dev/release-2");
  // The server's file of a profile must win over the application's own.
  WriteFile("application-prod.properties", "shop.timeout=1s\n");

  const Outcome run =
      Program(
          Shop({Start("plain"), Start("group", "--spring.profiles.active=live"),
                Start("two", "--spring.profiles.active=prod,eu --spring.cloud.config.label=main"),
                Start("pod", "--spring.main.cloud-platform=kubernetes"),
                Start("labels", "--spring.cloud.config.label=gone,release/2,main"),
                Start("no-label", "--spring.cloud.config.label=gone"),
                Start("no-app", "--spring.application.name=nobody"),
                Start("no-shared", "", "/shared=nobody")}),
          {.directory = scratch()})
          .Wait(absl::Minutes(3));

  EXPECT_THAT(
      run.out,
      HasSubstr("plain: Settings[who=base, timeout=PT30S, open=false, limit=9007199254740993, "
                "hosts=[a, b, c], codes={500=verbose, 404=missing}, url=http://db1/é]\n"));
  EXPECT_THAT(
      run.out,
      HasSubstr("group: Settings[who=base, timeout=PT5S, open=false, limit=9007199254740993, "
                "hosts=[p], codes={404=missing}, url=http://db1/é]\n"));
  EXPECT_THAT(run.out, HasSubstr("two: Settings[who=eu, timeout=PT7S,"));
  EXPECT_THAT(run.out, HasSubstr("pod: Settings[who=pod,"));
  EXPECT_THAT(run.out, ContainsRegex("labels: [^\n]*url=http://db2/"));
  for (const std::string name : {"no-label", "no-app", "no-shared"})
    EXPECT_THAT(run.out, ContainsRegex(name + " failed: [^\n]*None of labels"));
}

TEST_F(SpringCloudTest, ShowsItsKeyAndFollowsAGrayReleaseWhenItRefreshes) {
  const std::string secret =
      Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
               "parent: 'apps/$app/envs/dev' access_key { mode: MODE_ENFORCE }"))
          .secret();
  Release({{"shop.who", "stable"}});
  StartGray({{"shop.who", "gray"}}, "labels: 'canary'");
  const std::string key = "--spring.cloud.config.password=" + secret;
  const std::string refreshing = key + " --refresh-on=" + (scratch() / "refresh").native();

  Program shop(
      Shop({Start("wrong-key", "--spring.cloud.config.password=wrong"), Start("regular", key),
            Start("canary", refreshing, "/id=web-1/label=canary")}));
  shop.WaitForOutput("canary: Settings[who=gray,");
  EXPECT_THAT(shop.out(), ContainsRegex("wrong-key failed: [^\n]*401[^\n]*a valid access key"));
  EXPECT_THAT(shop.out(), HasSubstr("regular: Settings[who=stable,"));
  WaitUntil("it is listed", [&] {
    return testing::Value(Serin({"clients", app() + "/dev"}).out,
                          ContainsRegex("web-1 .* spring "));
  });

  Abandon();
  CatchUp();
  WriteFile("refresh", "");
  shop.WaitForOutput("refreshed [config.client.version, shop.who]: Settings[who=stable,");
}

}  // namespace
}  // namespace serin::test

// What only an upgrade from release f24b991 has to do.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "tests/e2e/upgrade/installation.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

class PartialReleasesTest : public ::testing::Test {
 protected:
  void SetUp() override { Must(site_.stack().Start()); }

  // Waits until a client in dev, of `path` under /configs, is answered with `status`.
  void AwaitStatus(const std::string& path, int status) {
    const std::string script = absl::StrCat("http_client dev /configs/", path, " | jq -j .status");
    WaitUntil(absl::StrCat(path, " gives ", status),
              [&] { return site_.Run(script) == absl::StrCat(status); });
  }

  // The namespaces that have the setting, one a line.
  std::string Partial() {
    return site_.Run(R"(
      for app in base blog legacy shop wiki; do for env in dev prod stage; do
        serin namespace list $app/$env --json | jq -r '.[].name'
      done; done | while read -r name; do
        call SecretService/GetSecrets "{\"name\": \"$name\"}" -H "Authorization: Bearer $SERIN_TOKEN"
      done | jq -r 'select(.partialReleases).name | split("/") | [.[1, 3, 7]] | join("/")' | sort)");
  }

  Installation site_{"f24b991/full"};
};

TEST_F(PartialReleasesTest, AreSetWhereKeylessClientsWereServedWithoutSecretsUntilEnforced) {
  EXPECT_EQ(Partial(),
            "base/dev/queue\nblog/dev/application\nwiki/dev/application\n"
            "wiki/dev/certificate.txt\nwiki/dev/search\n");

  // A publish does not end it.
  site_.Run("serin set blog/dev title=New; serin publish blog/dev");
  WaitUntil("a keyless client has the rest of the new release", [&] {
    return site_.Run(
               "http_client dev /configs/blog/default/application | jq -c .body.configurations") ==
           "{\"title\":\"New\"}\n";
  });

  site_.Run(
      "serin secret enforce blog/dev --force; serin secret enforce base/dev/default/queue --force");
  AwaitStatus("blog/default/application", 401);
  AwaitStatus("base/default/queue", 401);
  AwaitStatus(R"(blog/default/application "$BLOG_DEV_KEY")", 200);
  AwaitStatus("wiki/default/queue", 200);
  AwaitStatus("wiki/default/application", 200);
  EXPECT_EQ(Partial(), "wiki/dev/application\nwiki/dev/certificate.txt\nwiki/dev/search\n");
}

TEST_F(PartialReleasesTest, ElsewhereAKeylessClientIsRefusedAReleaseWithSecrets) {
  AwaitStatus("wiki/default/later", 200);
  site_.Run("serin publish wiki/dev/default/later --force");
  AwaitStatus("wiki/default/later", 401);

  // Nothing has been published here since the upgrade.
  site_.Run(R"(
    key=$(serin key list shop/dev --json | jq -r '.[0].name')
    serin key update shop/dev "${key##*/}" --mode observe)");
  AwaitStatus("shop/default/db.yaml", 200);
  AwaitStatus("shop/default/application", 401);
}

TEST(RolloutFromBeforePinnedGatesTest, KeepsItsGateAsItWasAtTheUpgrade) {
  Installation site("f24b991/full");
  Must(site.stack().Start());

  site.Run(R"(
    serin gate delete shop smoke
    serin agent shop/dev --access-key "$SHOP_DEV_KEY" --label early --out early >agent.log 2>&1 &
    trap "kill $!" EXIT
    serin rollout approve shop/dev@waiting --wait --token "$ADA_TOKEN")");

  EXPECT_EQ(site.receiver().WaitFor(1).front().target, "/checks/made-up-path?key=made-up-query");
}

TEST(ServiceOfNoAppTest, StaysOpenToEveryAppsKeyWhereItsEnvironmentWasClosed) {
  Installation site("f24b991/full",
                    "UPDATE public.environments SET require_access_key = true WHERE name = 'dev';");
  Must(site.stack().Start());

  EXPECT_EQ(site.Run("serin service list dev --json | jq -c 'map([.app, .metadata])'"),
            R"([["",{"serin.registrants":"any-app"}],["shop",{"team":"shop"}]])"
            "\n");
}

// `serin up` makes the key file, as the operator of any other installation has to.
TEST(WithoutAKeyFileTest, PlainAccessKeysAndEndpointsWorkOnceThereIsOne) {
  Installation site("f24b991/no-key-file");
  site.StartFromSnapshots();
  site.ExpectAnswers("clients");

  for (stack::Server& server : site.stack().servers()) server.Stop();
  Must(site.stack().Start());
  site.ExpectAnswers("reads", /*allow_new_fields=*/true);
  site.ExpectAnswers("clients");
  site.Run("serin webhook ping chat");
  const http::Request ping = site.receiver().WaitFor(1).front();
  EXPECT_EQ(ping.target, "/hooks/made-up-hook");
  EXPECT_EQ(ping.Header("Authorization"), "Bearer made-up-header");
}

}  // namespace
}  // namespace serin::test

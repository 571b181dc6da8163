// What must hold after an upgrade from any release. populate.sh says what a recording has.

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/crypto.h"
#include "tests/e2e/upgrade/installation.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

std::vector<std::string> RecordedReleases() {
  std::vector<std::string> names;
  for (const auto& entry :
       std::filesystem::directory_iterator(SourceFile("tests/e2e/upgrade/recorded"))) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class UpgradeTest : public ::testing::TestWithParam<std::string> {
 protected:
  void Start() { Must(site_.stack().Start()); }

  void AwaitOutput(const std::string& script, const std::string& output) {
    WaitUntil(script + " prints " + output, [&] { return site_.Try(script).out == output + "\n"; });
  }

  Installation site_{GetParam() + "/full"};
};

TEST_P(UpgradeTest, EveryReadAndEveryClientGetsWhatTheReleaseAnswered) {
  Start();
  site_.ExpectAnswers("reads", /*allow_new_fields=*/true);
  site_.ExpectAnswers("clients");
}

TEST_P(UpgradeTest, ThePendingRequestIsApprovedAndItsWebhookIsSignedAsBefore) {
  Start();
  EXPECT_THAT(site_.Try(R"(serin request approve shop 4 --token "$ADA_TOKEN")").err,
              HasSubstr("error"));
  site_.Run("serin request approve shop 4 --context grace");

  AwaitOutput(R"(http_client prod /configs/shop/default/application "$SHOP_PROD_KEY" |
                 jq -c '.body.configurations | [.timeout, ."db.password"]')",
              R"(["12","made-up-shop-prod"])");
  const http::Request event = site_.receiver().WaitFor(1).front();
  EXPECT_EQ(event.target, "/hooks/made-up-hook");
  std::string key;
  ASSERT_TRUE(absl::Base64Unescape(site_.Run(R"(printf %s "${WEBHOOK_SECRET#whsec_}")"), &key));
  const std::string text = absl::StrCat(event.Header("webhook-id"), ".",
                                        event.Header("webhook-timestamp"), ".", event.body);
  EXPECT_EQ(event.Header("webhook-signature"),
            "v1," + absl::Base64Escape(crypto::HmacSha256(key, text)));
}

TEST_P(UpgradeTest, TheWaitingRolloutAsksItsGateAndFinishes) {
  Start();
  site_.Run(R"(
    serin agent shop/dev --access-key "$SHOP_DEV_KEY" --label early --out early >agent.log 2>&1 &
    trap "kill $!" EXIT
    serin rollout approve shop/dev@waiting --wait --token "$ADA_TOKEN")");

  const http::Request asked = site_.receiver().WaitFor(1).front();
  EXPECT_EQ(asked.target, "/checks/made-up-path?key=made-up-query");
  EXPECT_EQ(asked.Header("Authorization"), "Bearer made-up-header");
  EXPECT_EQ(asked.Header("X-Team"), "shop");
  EXPECT_EQ(site_.Run("serin get shop/dev/default/application retries"), "5\n");
}

TEST_P(UpgradeTest, OldGuardsAndLimitsHoldAndOldDataTakesChanges) {
  Start();
  const auto refusal = [this](const std::string& script) {
    const Outcome outcome = site_.Try(script);
    EXPECT_EQ(outcome.exit_code, 1) << script;
    return outcome.err;
  };
  EXPECT_THAT(refusal("serin set shop/stage pool=3; serin publish shop/stage"),
              HasSubstr("frozen"));
  EXPECT_THAT(refusal("serin set shop/dev/eu pool=0; serin publish shop/dev/eu"),
              HasSubstr("breaks the schema"));
  site_.Run(R"(serin set shop/dev pool=10 --token "$ADA_LIMITED_TOKEN")");
  refusal(R"(serin set shop/prod pool=10 --token "$ADA_LIMITED_TOKEN")");

  site_.Run(R"(
    serin rollout abort shop/dev@waiting
    serin publish shop/dev
    serin branch promote shop/dev@gray --force
    serin instance undrain orders/dev 10.0.0.9:8080)");
  AwaitOutput(R"(http_client dev /configs/shop/default/application "$SHOP_DEV_KEY" |
                 jq -c '.body.configurations | [.pool, .name, ."db.password"]')",
              R"(["10",null,"made-up-shop-dev"])");
  AwaitOutput(
      "http_client dev '/nacos/v1/ns/instance/list?serviceName=orders' | jq '.body.hosts | length'",
      "3");
}

TEST_P(UpgradeTest, AReplicaStartsFromTheOldSnapshotAndThenCatchesUp) {
  site_.StartFromSnapshots();
  ASSERT_FALSE(site_.stack().postgres().IsRunning());
  site_.ExpectAnswers("clients");

  Start();
  site_.Run("serin set blog/dev title=New; serin publish blog/dev");
  AwaitOutput(R"(http_client dev /configs/blog/default/application "$BLOG_DEV_KEY" |
                 jq -c '.body.configurations | [.title, ."api.token"]')",
              R"(["New","made-up-blog"])");
  // What a migration has rewritten must not look like a restore.
  AwaitOutput("serin replica list dev --json | jq -c 'map(.state) | unique'",
              R"(["STATE_FOLLOWING"])");
  AwaitOutput("serin restore status --json", "[]");
}

TEST_P(UpgradeTest, ClientsStartFromTheOldCacheWithNoServer) {
  site_.ExpectAnswers("cached");
  // The first start may have rewritten it.
  site_.ExpectAnswers("cached");
}

INSTANTIATE_TEST_SUITE_P(From, UpgradeTest, ::testing::ValuesIn(RecordedReleases()),
                         [](const auto& release) { return release.param; });

}  // namespace
}  // namespace serin::test

// Which clients a branch picks.

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class BranchRulesTest : public StackTest {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    Release({{"k", "stable"}});
  }

  std::string ValueFor(const std::string& client) const { return Served(client).at("k"); }

  // Which of 1,000 clients `server` gives the value "gray".
  std::set<int> ShareOn(const stack::Server& server, bool with_ids = true) const {
    const rpc::Channel channel(server.address());
    auto request = Request<client::v1::GetConfigRequest>("client { app: '$app' }");
    request.set_revision(LatestRevision());
    std::set<int> share;
    for (int i = 0; i < 1000; ++i) {
      if (with_ids) {
        request.mutable_client()->set_id(absl::StrCat("web-", i));
      } else {
        request.mutable_client()->set_ip(absl::StrCat("10.0.", i / 256, ".", i % 256));
      }
      const auto response = Must(channel.Call<client::v1::GetConfigResponse>(request));
      if (response.view().values().at("k") == "gray") share.insert(i);
    }
    return share;
  }
};

TEST_F(BranchRulesTest, ARulePicksByIdLabelOrAddress) {
  StartGray({{"k", "gray"}},
            "client_ids: 'web-1' labels: 'canary' ips: ['10.1.0.0/16', '10.2.0.7', 'fd00::/8']");

  for (const char* picked : {"id: 'web-1'", "labels: ['eu', 'canary']", "ip: '10.1.255.255'",
                             "ip: '10.2.0.7'", "ip: 'fd12::1'", "ip: '::ffff:10.1.0.1'"}) {
    EXPECT_EQ(ValueFor(picked), "gray") << picked;
  }
  for (const char* other : {"", "id: 'web-10'", "id: 'canary'", "labels: 'Canary'",
                            "ip: '10.2.0.0'", "ip: '10.2.0.70'", "ip: 'fe00::1'"}) {
    EXPECT_EQ(ValueFor(other), "stable") << other;
  }
}

TEST_F(BranchRulesTest, AClientsAddressDefaultsToItsConnectionsButAnObserversDoesNot) {
  StartGray({{"k", "gray"}}, "ips: '127.0.0.0/8'");

  EXPECT_EQ(ValueFor(""), "gray");
  EXPECT_EQ(ValueFor("observer: true"), "stable");
}

TEST_F(BranchRulesTest, RulesPickNobodyUntilTheBranchHasARelease) {
  CreateBranch();
  SetRules({"percent: 100"});
  Set({{"k", "gray"}}, "@gray");
  EXPECT_EQ(ValueFor(""), "stable");

  Publish("@gray");
  EXPECT_EQ(ValueFor(""), "gray");
  SetRules({});
  EXPECT_EQ(ValueFor(""), "stable");
}

TEST_F(BranchRulesTest, AMatchByNameBeatsAPercentageAndThenTheOldestBranchWins) {
  StartGray({{"k", "oldest"}, {"only", "oldest"}}, "percent: 100", "@zebra");
  StartGray({{"k", "older"}}, "labels: 'canary' percent: 100", "@middle");
  StartGray({{"k", "newest"}}, "client_ids: 'web-1'", "@alpha");

  EXPECT_EQ(ValueFor("id: 'web-2'"), "oldest");
  EXPECT_EQ(Served("id: 'web-1'"), (Values{{"k", "newest"}}));
  EXPECT_EQ(ValueFor("id: 'web-1' labels: 'canary'"), "older");
}

// The salt is random, so each bound on a share is six standard deviations wide.
TEST_F(BranchRulesTest, APercentageKeepsItsClientsAndRaisingItOnlyAddsMore) {
  StartGray({{"k", "gray"}}, "percent: 10");
  const std::set<int> tenth = ShareOn(replica(0));
  EXPECT_NEAR(tenth.size(), 100, 57);

  Release({{"other", "1"}});
  Release({{"other", "2"}}, "@gray");
  EXPECT_EQ(ShareOn(replica(1)), tenth);

  SetRules({"percent: 50"});
  const std::set<int> half = ShareOn(replica(0));
  EXPECT_NEAR(half.size(), 500, 95);
  EXPECT_TRUE(std::ranges::includes(half, tenth));

  SetRules({"percent: 10"});
  EXPECT_EQ(ShareOn(replica(0)), tenth);
}

TEST_F(BranchRulesTest, ClientsWithoutAnIdArePlacedByAddressAndEachBranchPicksAfresh) {
  StartGray({{"k", "gray"}}, "percent: 10");
  const std::set<int> first = ShareOn(replica(0), /*with_ids=*/false);
  EXPECT_NEAR(first.size(), 100, 57);

  Abandon();
  StartGray({{"k", "gray"}}, "percent: 10");
  EXPECT_NE(ShareOn(replica(0), /*with_ids=*/false), first);
}

TEST_F(BranchRulesTest, AMalformedRuleIsRefusedAndTheOldOnesStay) {
  StartGray({{"k", "gray"}}, "labels: 'canary'");

  for (const std::string rule :
       {"percent: -1", "percent: 100.01", "percent: 0.001", "percent: nan", "percent: inf",
        "ips: '10.0.0.0/33'", "ips: '10.0.0'", "ips: '*'", "labels: ''", "app: 'a/b'"}) {
    EXPECT_EQ(
        Try<v1::SetBranchRulesRequest>("name: '$ns/branches/gray' rules { " + rule + " }").code(),
        absl::StatusCode::kInvalidArgument)
        << rule;
  }
  EXPECT_EQ(ValueFor("labels: 'canary'"), "gray");
}

}  // namespace
}  // namespace serin::test

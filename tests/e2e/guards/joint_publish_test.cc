// Several namespaces in one publish.

#include "tests/e2e/guards/guard_test.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

class JointPublishTest : public GuardTest {
 protected:
  static constexpr const char* kDb = "dev/default/db";

  void SetUp() override {
    GuardTest::SetUp();
    CreateNamespace("db");
    Release({{"pool", "8"}});
    Release({{"host", "old"}}, kDb);
    Set({{"pool", "16"}});
    Set({{"host", "new"}}, kDb);
  }

  std::string Both(const std::string& first = "", const std::string& second = kDb) const {
    return "name: '" + Name(first) + "' others { name: '" + Name(second) + "' }";
  }

  std::string PoolAndHost() const {
    return Served().at("pool") + " " + Served("", "db").at("host");
  }
};

TEST_F(JointPublishTest, AnSdkClientGetsOneUpdateAndOneRollbackUndoesAll) {
  EventLog events;
  sdk::Client config(Options({.namespaces = {"application", "db"}}));
  const auto subscription = config.OnChange(events.listener());
  const int64_t before = LatestRevision();

  EXPECT_EQ(Must(Call<v1::ReleaseOutcome, v1::PublishRequest>(Both())).revision(), before + 1);
  EXPECT_THAT(events.WaitFor(1), ElementsAre("host=old>new pool=8>16"));

  EXPECT_EQ(Rollback(kDb).revision(), before + 2);
  EXPECT_EQ(events.WaitFor(2).back(), "host=new>old pool=16>8");
}

TEST_F(JointPublishTest, OneRefusalStopsAll) {
  EXPECT_THAT(User(v1::ROLE_RELEASER, "$ns").Try<v1::PublishRequest>(Both()),
              FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(Try<v1::PublishRequest>(Both("", "prod")),
              FailsWith(reasons::kInvalidField, "one environment"));
  EXPECT_THAT(Try<v1::PublishRequest>(Both("", "")), FailsWith(reasons::kInvalidField, "twice"));
  EXPECT_THAT(
      Try<v1::PublishRequest>("name: '$ns' others { name: '" + Name(kDb) + "' etag: 'old' }"),
      FailsWith(reasons::kStaleEtag));
  Must(TrySchema("properties: {host: {const: old}}", "db"));
  EXPECT_THAT(Try<v1::PublishRequest>(Both()), FailsWith(reasons::kSchemaViolation));

  EXPECT_EQ(PoolAndHost(), "8 old");
  EXPECT_THAT(History(), SizeIs(1));
}

TEST_F(JointPublishTest, ARollbackLeavesOneThatHasMovedOnOrWasNotAskedFor) {
  Must(Try<v1::PublishRequest>(Both()));
  EXPECT_THAT(User(v1::ROLE_RELEASER, "$ns").Try<v1::RollbackRequest>("name: '$ns'"),
              FailsWith(reasons::kPermissionDenied, "published together"));

  Out("serin rollback shop/dev --alone");
  EXPECT_EQ(PoolAndHost(), "8 new");

  Release({{"pool", "32"}});
  EXPECT_THAT(Notes("serin rollback shop/dev/default/db"), HasSubstr("has changed since"));
  EXPECT_EQ(PoolAndHost(), "32 old");
}

TEST_F(JointPublishTest, OneRequestCarriesAllAndItsUndoingWaitsForNobody) {
  RequireApprovals(1);
  const v1::ChangeRequest request = Open("publish { " + Both() + " }");
  EXPECT_THAT(request.effects(), SizeIs(2));
  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, User(v1::ROLE_RELEASER, "$ns")),
              FailsWith(reasons::kPermissionDenied));

  Approve(request);
  EXPECT_EQ(PoolAndHost(), "16 new");
  Rollback();
  EXPECT_EQ(PoolAndHost(), "8 old");
}

TEST_F(JointPublishTest, PublishesInOppositeOrdersAllGoThrough) {
  const auto outcomes = Concurrently(
      8, [&](int i) { return Try<v1::PublishRequest>(i % 2 == 0 ? Both() : Both(kDb, "")); });

  EXPECT_THAT(outcomes, ::testing::Each(IsOk()));
  EXPECT_THAT(History(), SizeIs(2));
  EXPECT_THAT(History(kDb), SizeIs(2));
}

}  // namespace
}  // namespace serin::test

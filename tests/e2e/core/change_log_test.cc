// No release is lost on its way from the database to a replica.

#include <array>
#include <future>
#include <string>

#include "absl/strings/str_cat.h"

#include "tests/support/database_link.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class ChangeLogTest : public StackTest {
 protected:
  static std::future<v1::ReleaseOutcome> StartPublishing(const Operator& user) {
    user.Set({{"k", "new"}});
    return std::async(std::launch::async, [&user] { return user.Publish(); });
  }

  void WaitUntilBlocked(int transactions, const std::future<v1::ReleaseOutcome>& publish) const {
    Sql sql = Database();
    WaitUntil("the publish waits for a lock, or is through", [&] {
      return std::stoi(sql.Value("SELECT count(*) FROM pg_locks WHERE NOT granted")) ==
                 transactions ||
             publish.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
  }
};

TEST_F(ChangeLogTest, APublishThatIsOvertakenByALaterOneIsStillAnnounced) {
  const Operator other = NewApp();
  const WatchClient& client = Connect();
  const WatchClient& others_client = ConnectTo(replica(0), "app: '" + other.app() + "'");
  Set({{"k", "new"}});
  // Stops this app's writes once they have drawn their row ids. The trigger ends with `holder`.
  Sql holder = Database();
  holder.Run(absl::StrCat(R"sql(
    CREATE FUNCTION pg_temp.hold() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE TRIGGER hold AFTER INSERT ON audit_events FOR EACH ROW
      WHEN (NEW.method LIKE '%Publish' AND NEW.resource LIKE 'apps/)sql",
                          app(),
                          "/%') EXECUTE FUNCTION pg_temp.hold(); SELECT pg_advisory_lock(1)"));
  std::future<v1::ReleaseOutcome> slow = StartPublishing(*this);
  WaitUntilBlocked(1, slow);

  const int64_t overtaking = other.Release({{"k", "new"}}).revision();
  others_client.WaitFor("k", "new");
  EXPECT_EQ(client.Value("k"), kMissing);
  holder.Run("SELECT pg_advisory_unlock(1)");

  client.WaitFor("k", "new");
  EXPECT_EQ(slow.get().revision(), overtaking + 1);
  EXPECT_EQ(Served(), (Values{{"k", "new"}}));
}

TEST_F(ChangeLogTest, NoRevisionCommitsBeforeAnEarlierOne) {
  const Operator other = NewApp();
  const int64_t before = Release({{"k", "old"}}).revision();
  const WatchClient& client = Connect();
  const WatchClient& others_client = Connect("app: '" + other.app() + "'");
  // Stops this app's publish once it has drawn its revision.
  Sql holder = Database();
  holder.Run("BEGIN; SELECT FROM change_log WHERE key LIKE '" + app() + "/%' FOR UPDATE");
  std::future<v1::ReleaseOutcome> first = StartPublishing(*this);
  WaitUntilBlocked(1, first);
  std::future<v1::ReleaseOutcome> second = StartPublishing(other);
  WaitUntilBlocked(2, second);

  EXPECT_EQ(Served(), (Values{{"k", "old"}}));
  holder.Run("ROLLBACK");

  client.WaitFor("k", "new");
  others_client.WaitFor("k", "new");
  // One that waits long gives its revision back, and draws another.
  EXPECT_THAT((std::array{first.get().revision(), second.get().revision()}),
              testing::UnorderedElementsAre(before + 1, before + 2));
}

class ChangeLogUnderFaultsTest : public PrivateStackTest {};

// The gaps are too wide for anything that would search them to finish.
TEST_F(ChangeLogUnderFaultsTest, AJumpInIdsOrRevisionsLosesNothing) {
  Release({{"k", "old"}});
  const WatchClient& client = Connect();

  Database().Run(R"sql(
    SELECT setval(oid, 1e15::bigint) FROM pg_class WHERE relkind = 'S';
    UPDATE revision_counters SET revision = revision + 1e15::bigint)sql");
  const int64_t revision = Release({{"k", "new"}}).revision();

  client.WaitFor("k", "new");
  EXPECT_GT(revision, 1'000'000'000'000'000);
  EXPECT_EQ(client.revision(), revision);
  EXPECT_EQ(Served(), (Values{{"k", "new"}}));
}

TEST_F(ChangeLogUnderFaultsTest, RulesAndDeletionsArriveThoughTheirNotificationsAreLost) {
  DatabaseLink link(replica(0), postgres());
  Release({{"k", "stable"}});
  StartGray({{"k", "gray"}}, "percent: 0");
  const WatchClient& client = ConnectTo(replica(0));
  link.Set(DatabaseLink::State::kLosingNotifications);

  SetRules({"percent: 100"});
  client.WaitFor("k", "gray");
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));
  client.WaitForView("");

  EXPECT_THAT(client.ValuesSeen("k"), ::testing::ElementsAre("stable", "gray", kMissing));
}

}  // namespace
}  // namespace serin::test

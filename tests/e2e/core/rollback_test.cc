#include <csignal>
#include <string>

#include "absl/strings/match.h"

#include "tests/support/concurrently.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class RollbackTest : public StackTest {};

TEST_F(RollbackTest, GoingBackToTheFirstReleaseServesItsContentAndFormatAfterAPreview) {
  const std::string place = "dev/default/db.yaml";
  CreateNamespace("db.yaml");
  Release({{"content", "pool: 1\n"}}, place);
  Release({{"content", "pool: 2\n"}}, place);

  const auto preview = Must(Call<v1::ReleaseOutcome, v1::RollbackRequest>(
      "name: '" + Name(place) + "' to_release: 1 validate_only: true"));
  EXPECT_THAT(preview.changes().modified(), ElementsAre("pool"));
  EXPECT_EQ(Served("", "db.yaml"), (Values{{"content", "pool: 2\n"}}));

  const v1::Release release = Rollback(place, 1).release();
  EXPECT_EQ(Served("", "db.yaml"), (Values{{"content", "pool: 1\n"}}));
  EXPECT_EQ(Resolve("", place).format(), v1::FORMAT_YAML);
  EXPECT_EQ(release.number(), 3);
  EXPECT_EQ(release.kind(), v1::Release::KIND_ROLLBACK);
  EXPECT_EQ(release.source(), Name(place) + "/releases/1");
}

TEST_F(RollbackTest, RepeatedRollbacksWalkBackToTheFirstReleaseAndCanBeUndone) {
  for (const char* value : {"1", "2", "3"}) Release({{"k", value}});

  Rollback();
  EXPECT_EQ(Served(), (Values{{"k", "2"}}));
  Rollback();
  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns'"), FailsWith(reasons::kNoEarlierRelease));
  EXPECT_EQ(Served(), (Values{{"k", "1"}}));

  Rollback("", 3);
  EXPECT_EQ(Served(), (Values{{"k", "3"}}));
  EXPECT_EQ(History().size(), 6);
}

TEST_F(RollbackTest, TwoCommandsThatOverlapGoBackOnce) {
  for (const char* value : {"1", "2", "3"}) Release({{"k", value}});
  Sql holder = Database();
  holder.Run("BEGIN; SELECT FROM namespaces FOR UPDATE");
  const Arguments command{BuiltProgram("serin"), "rollback", app() + "/dev"};
  Program first(command, AsUser());
  Program second(command, AsUser());
  WaitUntil("both wait for their turn", [&] {
    return Database().Value(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'") == "2";
  });

  holder.Run("ROLLBACK");

  const Outcome one = first.Wait();
  const Outcome other = second.Wait();
  EXPECT_EQ(one.exit_code + other.exit_code, 1) << one << other;
  EXPECT_THAT(one.err + other.err, HasSubstr("has just rolled"));
  EXPECT_EQ(Served(), (Values{{"k", "2"}}));
}

TEST_F(RollbackTest, ACommandThatIsSlowToStartStillCountsFromItsStart) {
  for (const char* value : {"1", "2", "3"}) Release({{"k", value}});
  // It stands still from its first moment until the other has ended.
  Program slow({"bash", "-c", "kill -STOP $$; exec serin rollback " + app() + "/dev"}, AsUser());
  const std::string status = absl::StrCat("/proc/", slow.id(), "/status");
  WaitUntil("it has stopped",
            [&] { return absl::StrContains(Must(files::ReadFile(status)), "(stopped)"); });
  ASSERT_EQ(Serin({"rollback", app() + "/dev"}).exit_code, 0);

  slow.Signal(SIGCONT);

  EXPECT_THAT(slow.Wait().err, HasSubstr("has just rolled"));
  EXPECT_EQ(Served(), (Values{{"k", "2"}}));
}

TEST_F(RollbackTest, OneThatSetOutBeforeAnotherWasMadeGoesNoFurther) {
  for (const char* value : {"1", "2", "3"}) Release({{"k", value}});
  const std::string slow = "name: '$ns' age { seconds: 600 } ";
  Must(Try<v1::RollbackRequest>(slow));

  EXPECT_THAT(Try<v1::RollbackRequest>(slow), FailsWith(reasons::kStaleRelease));
  EXPECT_EQ(Served(), (Values{{"k", "2"}}));
  Must(Try<v1::RollbackRequest>(slow + "to_release: 3"));

  const Outcome in_turn =
      Bash("app=" + app() + "; serin rollback $app/dev; exec serin rollback $app/dev");
  EXPECT_EQ(in_turn.exit_code, 0) << in_turn;
  EXPECT_EQ(Served(), (Values{{"k", "1"}}));
}

TEST_F(RollbackTest, ARolledBackValueDoesNotReturnWithTheNextPublish) {
  Release({{"k", "good"}, {"removed", "needed"}});
  Unset("removed");
  Release({{"k", "bad"}, {"added", "bad"}});
  Set({{"unrelated", "in progress"}});

  Rollback();
  EXPECT_EQ(Served(), (Values{{"k", "good"}, {"removed", "needed"}}));
  const v1::ReleaseOutcome next = Publish();

  EXPECT_EQ(Served(), (Values{{"k", "good"}, {"removed", "needed"}, {"unrelated", "in progress"}}));
  EXPECT_THAT(next.warnings(), IsEmpty());
}

TEST_F(RollbackTest, BringingBackARolledBackValueIsWarnedOfBeforeItShips) {
  Release({{"timeout", "good"}});
  Release({{"timeout", "bad"}});
  Rollback();
  Set({{"timeout", "bad"}});

  const auto diff = Must(Call<v1::DiffResponse, v1::DiffRequest>("name: '$ns'"));
  const auto preview =
      Must(Call<v1::ReleaseOutcome, v1::PublishRequest>("name: '$ns' validate_only: true"));

  EXPECT_THAT(diff.warnings(), ElementsAre(HasSubstr("rolled back in release 3")));
  EXPECT_THAT(preview.warnings(), ElementsAre(HasSubstr("\"timeout\"")));
}

TEST_F(RollbackTest, AFixThatIsAlreadyInTheDraftStaysThere) {
  Release({{"k", "good"}});
  Release({{"k", "bad"}});
  Set({{"k", "fixed"}});

  EXPECT_THAT(Rollback().warnings(), ElementsAre(HasSubstr("keeps its own edit")));

  EXPECT_EQ(Served(), (Values{{"k", "good"}}));
  EXPECT_EQ(DraftValues(), (Values{{"k", "fixed"}}));
}

TEST_F(RollbackTest, RespondersWhoNameTheBadReleaseGoBackOnlyOnce) {
  for (const char* value : {"ancient", "good", "bad"}) Release({{"k", value}});

  const auto results = Concurrently(5, [&](int /*responder*/) {
    return Try<v1::RollbackRequest>("name: '$ns' from_release: 3");
  });

  EXPECT_THAT(results, Contains(FailsWith(reasons::kStaleRelease)).Times(4));
  EXPECT_EQ(Served(), (Values{{"k", "good"}}));
}

TEST_F(RollbackTest, RolledBackLinesAreWarnedOfInAFileWithOtherEdits) {
  const std::string place = "dev/default/db.txt";
  const auto warnings_for = [&](const std::string& text) {
    Import(text, place);
    return Must(Call<v1::DiffResponse, v1::DiffRequest>("name: '" + Name(place) + "'")).warnings();
  };
  CreateNamespace("db.txt");
  Release({{"content", "a:\n  pool: 0\nb:\n  pool: 8\n"}}, place);
  Release({{"content", "a:\n  pool: 0\nb:\n  pool: 0\n"}}, place);
  Rollback(place);

  EXPECT_THAT(warnings_for("a:\n  pool: 0\nb:\n  pool: 9\n"), IsEmpty());
  EXPECT_THAT(warnings_for("a:\n  pool: 0\nb:\n  pool: 0\n"), ElementsAre(HasSubstr("whole file")));
  EXPECT_THAT(warnings_for("new: 1\na:\n  pool: 0\nb:\n  pool: 0\n"),
              ElementsAre(HasSubstr("rolled back in release 3: line 5")));
  EXPECT_THAT(Publish(place).warnings(), ElementsAre(HasSubstr("line 5")));
}

}  // namespace
}  // namespace serin::test

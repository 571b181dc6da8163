// What piles up has a bound, or can be exported and deleted.

#include "common/model/limits.h"
#include "serin/v1/retention.pb.h"
#include "tests/e2e/guards/guard_test.h"
#include "tests/support/loads.h"

namespace serin::test {
namespace {

class RetentionTest : public WithGuards<PrivateStackTest> {
 protected:
  void AgeEverything() const {
    Database().Run(
        "UPDATE releases SET create_time = create_time - interval '100 days';"
        "UPDATE audit_events SET create_time = create_time - interval '100 days'");
  }

  std::vector<int64_t> ReleaseNumbers() const {
    std::vector<int64_t> numbers;
    for (const v1::Release& release : History()) numbers.insert(numbers.begin(), release.number());
    return numbers;
  }

  std::string Count(const std::string& rows) const {
    return Database().Value("SELECT count(*) FROM " + rows);
  }
};

TEST_F(RetentionTest, RepeatedRefusalsAreOneEventWithACount) {
  const Operator viewer = User(v1::ROLE_VIEWER);
  Load(20, Load::Times::kOnce, [&](int /*thread*/) {
    return viewer.Try<v1::PublishRequest>("name: '$ns'");
  }).End();
  viewer.Try<v1::RollbackRequest>("name: '$ns'").IgnoreError();

  const auto events = Audited("kind: KIND_REFUSAL");
  ASSERT_THAT(events, SizeIs(2));
  EXPECT_EQ(events[0].count(), 1);
  EXPECT_EQ(events[1].count(), 20);
  EXPECT_THAT(Out("serin audit list shop"), HasSubstr("refusal (20 times)"));

  Database().Run("UPDATE audit_events SET create_time = now() - interval '2 hours'");
  EXPECT_THAT(Json("serin audit list shop --since 1h --json"), SizeIs(1));
}

TEST_F(RetentionTest, RefusalsThatAllDifferHaveABoundToo) {
  const Operator viewer = User(v1::ROLE_VIEWER);
  for (int i = 0; i < 1010; ++i) {
    viewer.Try<v1::PublishRequest>(absl::StrCat("name: '$ns", i, "'")).IgnoreError();
  }

  EXPECT_THAT(
      Database().Run("SELECT count(*), sum(count) FROM audit_events WHERE kind = 'refusal'"),
      ElementsAre(ElementsAre("1001", "1010")));
}

TEST_F(RetentionTest, AFloodOfDepartedClientsErasesNoOtherApps) {
  Release({{"timeout", "30"}});
  Connect("id: 'real'").Disconnect();
  WaitUntil("it has departed",
            [&] { return Count("client_sessions WHERE depart_time < now()") == "1"; });

  Database().Run(
      "INSERT INTO client_sessions (environment_id, id, app_key, session, namespaces, sources, "
      "revision, depart_time) "
      "SELECT environment_id, n, '" +
      NewApp().app() +
      "', session, namespaces, sources, revision, now() FROM client_sessions, generate_series(1, "
      "30000) n");

  EXPECT_TRUE(Eventually(
      [&] { return Count("client_sessions") == absl::StrCat(limits::kDepartedClients); }));
  EXPECT_EQ(Count("client_sessions WHERE app_key = '" + app() + "'"), "1");
}

TEST_F(RetentionTest, OldReleasesAreExportedAndDeletedButEveryWayBackStays) {
  for (int i = 1; i <= 20; ++i) {
    Release({{"n", absl::StrCat("value-", i)}});
    if (i == 3) StartGray({{"gray", "yes"}}, "percent: 1");
  }
  Rollback("", 6);
  AgeEverything();
  EXPECT_EQ(Out("serin prune releases --older-than 200d --export none.jsonl"),
            "There are no releases to delete.\n");
  EXPECT_EQ(Out("serin prune releases --older-than 90d --dry-run"),
            "Would export and delete 8 releases.\n");
  EXPECT_THAT(Refusal("serin prune releases --older-than 90d --export /dev/full"),
              HasSubstr("No space left"));
  EXPECT_THAT(History(), SizeIs(21));

  Out("serin prune releases --older-than 90d --export old.jsonl");

  EXPECT_EQ(Out("jq -j '.entries[0].value[5:]' old.jsonl"), "-1-2-4-6-7-8-9-10");
  EXPECT_THAT(ReleaseNumbers(), ElementsAre(3, 5, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21));
  EXPECT_THAT(Out("serin history shop/dev --release 11"), HasSubstr("+n=value-11"));
  EXPECT_THAT(Notes("serin history shop/dev --release 11"),
              HasSubstr("release 10 has been pruned"));
  EXPECT_THAT(Out("serin history shop/dev --key n"),
              AllOf(HasSubstr("11 or earlier"), Not(HasSubstr("12 or earlier"))));
  Rollback();
  EXPECT_THAT(Refusal("serin rollback shop/dev"), HasSubstr("has been pruned"));
  Promote();
  EXPECT_EQ(Served(), (Values{{"n", "value-5"}, {"gray", "yes"}}));
}

TEST_F(RetentionTest, AValueGoesOnceNoEventReleaseDraftOrRequestHasIt) {
  Release({{"released", "kept"}});
  Set({{"asked", "kept"}});
  const v1::ChangeRequest request = Open(kPublish, "schedule_time " + After(absl::Hours(1)));
  Set({{"asked", "forgotten"}});
  Set({{"asked", "in the draft"}});
  AgeEverything();
  const std::string events = Count("audit_events");
  Release({{"recent", "kept"}}, "prod");

  EXPECT_THAT(Out("serin prune audit --older-than 7d --export audit.jsonl"),
              HasSubstr("Exported " + events + " audit events"));

  EXPECT_EQ(Out("wc -l < audit.jsonl; grep -c forgotten audit.jsonl; stat -c %a audit.jsonl"),
            events + "\n2\n600\n");
  EXPECT_EQ(
      Database().Value(
          "SELECT string_agg(convert_from(value, 'UTF8'), ', ' ORDER BY id) FROM config_values"),
      "kept, kept, in the draft, kept");
  EXPECT_THAT(Audited(), SizeIs(2));
  EXPECT_THAT(Out("serin audit list"), HasSubstr("deleted " + events + " audit events"));
  EXPECT_THAT(Reread(request).DebugString(), HasSubstr("kept"));
}

TEST_F(RetentionTest, NothingRecentCanBeDeleted) {
  EXPECT_THAT(Refusal("serin prune audit --older-than 6d --export audit.jsonl"),
              HasSubstr("at least 7 days"));
  EXPECT_THAT(Refusal("serin prune audit --older-than 7d"), HasSubstr("--export"));
  const std::string id = absl::StrCat(Audited().front().id());
  EXPECT_EQ(Must(Call<v1::Deleted, v1::DeleteOldRecordsRequest>("kind: KIND_AUDIT_EVENTS ids: '" +
                                                                id + "'"))
                .count(),
            0);
  EXPECT_THAT(Try<v1::DeleteOldRecordsRequest>("kind: KIND_RELEASES ids: '" + id + "'"),
              FailsWith(reasons::kInvalidField));
}

}  // namespace
}  // namespace serin::test

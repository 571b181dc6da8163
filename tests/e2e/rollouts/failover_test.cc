// A rollout whose admin replica dies, freezes or is stopped.

#include <csignal>
#include <optional>
#include <set>

#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;

// Holds up each transaction in which a stage changes something, ends or is undone: first while it
// can still be lost, and then in its COMMIT, which goes through even if its sender dies.
class Turnstile {
 public:
  enum Place : uint8_t { kBeforeCommit = 1, kInCommit = 2 };

  explicit Turnstile(Sql sql) : sql_(std::move(sql)) {
    sql_.Run(R"sql(
      CREATE FUNCTION turnstile() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
        -- Only the engine's transactions have this.
        IF current_setting('idle_in_transaction_session_timeout') = '5s' THEN
          PERFORM pg_advisory_lock_shared(7, TG_ARGV[0]::int);
          PERFORM pg_advisory_unlock_shared(7, TG_ARGV[0]::int);
        END IF;
        RETURN NULL;
      END $$)sql");
    Watch("audit_events", "true");
    Watch("rollout_events", "encode(NEW.event, 'escape') ~ 'started|undone|succeeded| back'");
    Close(kBeforeCommit);
  }

  void Close(Place place) { sql_.Run(absl::StrCat("SELECT pg_advisory_lock(7, ", +place, ")")); }
  void Open(Place place) { sql_.Run(absl::StrCat("SELECT pg_advisory_unlock(7, ", +place, ")")); }
  bool Holds(Place place) {
    return sql_.Value(absl::StrCat("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' ",
                                   "AND NOT granted AND classid = 7 AND objid = ", +place)) != "0";
  }

 private:
  void Watch(const std::string& table, const std::string& condition) {
    const std::string action = " FOR EACH ROW WHEN (" + condition + ") EXECUTE FUNCTION turnstile";
    sql_.Run("CREATE TRIGGER early AFTER INSERT ON " + table + action + "(1)");
    sql_.Run("CREATE CONSTRAINT TRIGGER late AFTER INSERT ON " + table + " INITIALLY DEFERRED" +
             action + "(2)");
  }

  Sql sql_;
};

class TwoAdminsTest : public PrivateStackTest {
 protected:
  TwoAdminsTest() : PrivateStackTest(/*admin_replicas=*/2) {}
};

// Replica 1 is down at first, so replica 0 gets the rollout.
class FailoverTest : public WithPipelines<TwoAdminsTest> {
 protected:
  void SetUp() override {
    WithPipelines::SetUp();
    admin(1).Stop();
    WaitUntil("calls get through", [&] { return Try(v1::GetCallerRequest()).ok(); });
  }

  bool Drives(const stack::Server& server) const {
    return absl::StartsWith(Database().Value("SELECT max(holder) FROM rollout_leases"),
                            server.address() + "/");
  }
};

// Each test runs undisturbed and with kills, and expects the same of both.
class FailoverAtEachBoundaryTest : public FailoverTest, public ::testing::WithParamInterface<bool> {
 protected:
  // Rolls `pool` out to a canary that rejects 0, and then to everyone.
  void Play(const std::string& pool, const std::string& last_payload) {
    PrepareBranch({{"pool", "8"}}, {{"pool", pool}});
    const auto validate = [](const sdk::Snapshot& next) -> std::optional<std::string> {
      return next.GetInt("pool", 0) > 0 ? std::nullopt : std::optional<std::string>("no pool");
    };
    const sdk::Client canary(Options({.client_id = "canary", .validator = validate}));
    AwaitListed("canary", app() + "/dev");
    bystander_ = &Connect("id: 'bystander'");

    std::optional<Turnstile> turnstile;
    if (GetParam()) turnstile.emplace(Database());
    name_ = Launch(R"(
      - {type: webhook, endpoint: HOOK, payload: [begin], undoPayload: [take back]}
      - {type: grayRelease, clientIds: [canary]}
      - {type: healthGate, bake: 0.2}
      - {type: grayRelease, percent: 100}
      - {type: wait, waitTime: 0}
      - {type: promote}
      - {type: webhook, endpoint: HOOK, payload: [)" +
                   last_payload + "]}");
    if (turnstile) KillAtEach(*turnstile);
    ended_ = AwaitEnd(name_);
  }

  // Each call once, however often it was repeated with the same key and body.
  Lines DistinctCalls() const {
    Lines bodies;
    std::set<std::pair<std::string, std::string>> seen;
    for (const http::Request& request : hook_.requests()) {
      if (seen.emplace(request.Header("Idempotency-Key"), request.body).second) {
        bodies.push_back(request.body);
      }
    }
    return bodies;
  }

  // The stages that have an event beginning with `word`, in the events' order.
  std::string StagesThat(const std::string& word) const {
    std::string stages;
    for (const v1::RolloutEvent& event : EventsOf(name_)) {
      if (absl::StartsWith(event.message(), word)) stages += event.stage();
    }
    return stages;
  }

  // Of the parent, oldest first.
  std::vector<v1::Release::Kind> ReleaseKinds() const {
    std::vector<v1::Release::Kind> kinds;
    for (const v1::Release& release : History()) kinds.insert(kinds.begin(), release.kind());
    return kinds;
  }

  void ExpectBoundaries(int count) const { EXPECT_EQ(kills_, GetParam() ? 2 * count : 0); }

  std::string name_;
  v1::Rollout ended_;
  const WatchClient* bystander_ = nullptr;

 private:
  // One replica dies before each commit, and the one that repeats the step dies during it.
  void KillAtEach(Turnstile& turnstile) {
    Sql sql = Database();
    for (Turnstile::Place place = Turnstile::kBeforeCommit;; ++kills_) {
      stack::Server& driver = admin(kills_ % 2);
      bool ended = false;
      WaitUntil("the next boundary", [&] {
        // Saves waiting for the dead replica's lease to run out.
        sql.Run(
            "UPDATE rollout_leases SET expire_time = now() WHERE rollout_id IN (SELECT rollout_id "
            "FROM rollout_leases WHERE NOT starts_with(holder, '" +
            driver.address() + "/') FOR UPDATE SKIP LOCKED)");
        ended = sql.Value("SELECT ended FROM rollouts") == "t";
        return ended || turnstile.Holds(place);
      });
      if (ended) return;
      Start(admin(1 - (kills_ % 2)));
      driver.Kill();
      const Turnstile::Place next =
          place == Turnstile::kInCommit ? Turnstile::kBeforeCommit : Turnstile::kInCommit;
      turnstile.Close(next);
      turnstile.Open(std::exchange(place, next));
    }
  }

  int kills_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, FailoverAtEachBoundaryTest, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "Killed" : "Undisturbed"; });

TEST_P(FailoverAtEachBoundaryTest, AGoodChangeIsPromotedOnce) {
  Play("16", "end");

  EXPECT_EQ(Statuses(ended_),
            "SUCCEEDED: SUCCEEDED SUCCEEDED SUCCEEDED SUCCEEDED SUCCEEDED SUCCEEDED SUCCEEDED");
  EXPECT_EQ(StagesThat("started"), "1234567");
  EXPECT_THAT(Audited(name_),
              ElementsAre("rollout.grayRelease", "rollout.grayRelease", "rollout.promote"));
  EXPECT_THAT(ReleaseKinds(), ElementsAre(v1::Release::KIND_PUBLISH, v1::Release::KIND_PROMOTE));
  EXPECT_THAT(DistinctCalls(), ElementsAre(R"(["begin"])", R"(["end"])"));
  EXPECT_EQ(Served("id: 'another'"), (Values{{"pool", "16"}}));
  bystander_->WaitFor("pool", "16");
  EXPECT_THAT(bystander_->ValuesSeen("pool"), ElementsAre("8", "16"));
  // Each stage's end.
  ExpectBoundaries(7);
}

TEST_P(FailoverAtEachBoundaryTest, ARejectedChangeIsRolledBackOnce) {
  Play("0", "end");

  EXPECT_EQ(Statuses(ended_),
            "TERMINAL: SUCCEEDED+undone SUCCEEDED+undone TERMINAL NOT_STARTED NOT_STARTED "
            "NOT_STARTED NOT_STARTED");
  EXPECT_EQ(StagesThat("started"), "123");
  EXPECT_EQ(StagesThat("undone"), "21");
  EXPECT_THAT(Audited(name_), ElementsAre("rollout.grayRelease", "rollout.grayRelease.undo"));
  EXPECT_THAT(ReleaseKinds(), ElementsAre(v1::Release::KIND_PUBLISH));
  EXPECT_THAT(DistinctCalls(), ElementsAre(R"(["begin"])", R"(["take back"])"));
  EXPECT_EQ(Served("id: 'canary'"), (Values{{"pool", "8"}}));
  EXPECT_THAT(bystander_->ValuesSeen("pool"), ElementsAre("8"));
  ExpectBoundaries(5);
}

TEST_P(FailoverAtEachBoundaryTest, APromotionIsTakenBackOnce) {
  Play("16", "refuse");

  EXPECT_EQ(Statuses(ended_),
            "TERMINAL: SUCCEEDED+undone SUCCEEDED+undone SUCCEEDED SUCCEEDED+undone SUCCEEDED "
            "SUCCEEDED+undone TERMINAL");
  EXPECT_EQ(StagesThat("undone"), "6421");
  EXPECT_THAT(Audited(name_), ElementsAre("rollout.grayRelease", "rollout.grayRelease",
                                          "rollout.promote", "rollout.promote.undo"));
  EXPECT_THAT(ReleaseKinds(), ElementsAre(v1::Release::KIND_PUBLISH, v1::Release::KIND_PROMOTE,
                                          v1::Release::KIND_ROLLBACK));
  EXPECT_THAT(DistinctCalls(), ElementsAre(R"(["begin"])", R"(["refuse"])", R"(["take back"])"));
  EXPECT_EQ(Served("id: 'canary'"), (Values{{"pool", "8"}}));
  ExpectBoundaries(11);
}

TEST_F(FailoverTest, AReplicaFrozenInAStepCommitsNothingWhenItWakes) {
  PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  Turnstile turnstile(Database());
  const std::string name = Launch("[type: promote, type: manualJudgment]");
  WaitUntil("the promotion is under way",
            [&] { return turnstile.Holds(Turnstile::kBeforeCommit); });

  admin(0).Signal(SIGSTOP);
  turnstile.Open(Turnstile::kBeforeCommit);
  Start(admin(1));
  Sql sql = Database();
  WaitUntil("the other replica asks for the judgment", [&] {
    return sql.Value("SELECT position('waiting for approval' IN state) FROM rollouts") != "0";
  });
  const std::string stored =
      "SELECT state, holder, fence, (SELECT count(*) FROM rollout_events) "
      "FROM rollouts, rollout_leases";
  const Sql::Rows before = sql.Run(stored);
  admin(0).Signal(SIGCONT);
  // It ends the turn that it was in before it exits.
  admin(0).Stop();

  EXPECT_EQ(admin(0).ExitCode(), 0);
  EXPECT_EQ(sql.Run(stored), before);
  EXPECT_TRUE(Drives(admin(1)));
  EXPECT_THAT(Audited(name), ElementsAre("rollout.promote"));
  EXPECT_EQ(Statuses(Shown(name)), "RUNNING: SUCCEEDED RUNNING");
  EXPECT_EQ(History().size(), 2);
}

TEST_F(FailoverTest, AnAnswerToAReplicaThatLostTheRolloutCountsForNothing) {
  hook_.Hold();
  const std::string name = Launch("[{type: webhook, endpoint: HOOK}]", Dev());
  const uint64_t frozen = hook_.WaitFor(1).front().connection;
  const auto answer_the_others_with = [&](int status) {
    hook_.AnswerWith([=](const http::Request& request) {
      return http::Response{.status = request.connection == frozen ? 400 : status};
    });
  };

  admin(0).Signal(SIGSTOP);
  Start(admin(1));
  hook_.WaitFor(2);
  answer_the_others_with(503);
  hook_.Release();
  admin(0).Signal(SIGCONT);
  hook_.WaitFor(3);
  answer_the_others_with(200);

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
  const std::vector<http::Request> calls = hook_.requests();
  EXPECT_EQ(calls.front().Header("Idempotency-Key"), calls.back().Header("Idempotency-Key"));
}

TEST_F(FailoverTest, AnAbortNeedsNothingOfADeadReplica) {
  PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  const std::string name = Launch("[{type: gray, percent: 100}, type: manualJudgment]");
  AwaitQuestion(name, 1);
  Start(admin(1));
  ASSERT_TRUE(Drives(admin(0)));

  admin(0).Kill();
  WaitUntil("the abort is taken", [&] { return Steer<v1::AbortRolloutRequest>(name).ok(); });

  EXPECT_EQ(Ending(name), "CANCELED: SUCCEEDED+undone CANCELED");
  EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "8"}}));
}

TEST_F(FailoverTest, AReplicaThatIsStoppedHandsItsRolloutsOver) {
  const std::string name = Launch("[type: manualJudgment]", Dev());
  AwaitQuestion(name, 0);

  admin(0).Stop();

  EXPECT_EQ(Database().Value("SELECT expire_time <= now() FROM rollout_leases"), "t");
  Start(admin(1));
  EXPECT_TRUE(Eventually([&] { return Drives(admin(1)); }));
}

TEST_F(FailoverTest, ACrashOfTheDatabaseFailsNoStage) {
  hook_.Hold();
  const std::string name = Launch("[{type: webhook, endpoint: HOOK}]", Dev());
  hook_.WaitFor(1);

  // PostgreSQL's immediate shutdown, which takes crash recovery to come back from.
  postgres().Signal(SIGQUIT);
  WaitUntil("PostgreSQL is down", [&] { return !postgres().IsRunning(); });
  hook_.Release();
  StartAll();

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
}

}  // namespace
}  // namespace serin::test

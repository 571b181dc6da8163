// Schedules, reverts and freezes.

#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

using v1::ChangeRequest;

template <typename Base>
class WithSchedules : public WithGuards<Base> {
 protected:
  void SetUp() override {
    Base::SetUp();
    this->Release({{"banner", "off"}, {"pool", "8"}});
    this->Set({{"banner", "sale"}});
  }

  // Soon, but not before the request has been opened, however slow the machine is.
  ChangeRequest ScheduleSoon(const std::string& more_terms = "") const {
    for (absl::Duration lead = absl::Seconds(1);; lead *= 2) {
      const auto request =
          this->TryOpen(*this, this->kPublish, "schedule_time " + this->After(lead) + more_terms);
      if (!HasReason(request.status(), reasons::kInvalidField) || lead > kPatience)
        return Must(request);
    }
  }

  // Keeps the schedulers from a request until Run("COMMIT").
  Sql Hold(const ChangeRequest& request) const {
    Sql sql = this->Database();
    sql.Run("BEGIN; SELECT FROM change_requests WHERE id = " +
            request.name().substr(request.name().rfind('/') + 1) + " FOR UPDATE");
    return sql;
  }
};

using ScheduleTest = WithSchedules<StackTest>;

TEST_F(ScheduleTest, TheSnapshotGoesOutAtItsTimeAndComesBackAfterItsDuration) {
  const WatchClient& client = Connect();
  const ChangeRequest request = ScheduleSoon("revert_after { seconds: 1 }");
  Set({{"pool", "9"}});

  const ChangeRequest ended = AwaitState(request, ChangeRequest::STATE_REVERTED);

  client.WaitForRevision(LatestRevision());
  EXPECT_THAT(client.ValuesSeen("banner"), ElementsAre("off", "sale", "off"));
  EXPECT_THAT(client.ValuesSeen("pool"), ElementsAre("8"));
  EXPECT_GE(ended.apply_time(), request.schedule_time());
  EXPECT_GE(History().at(0).create_time(), ended.revert_time());
  EXPECT_EQ(DraftValues(), (Values{{"banner", "off"}, {"pool", "9"}}));
}

TEST_F(ScheduleTest, ARevertIgnoresGuardsAndLeavesWhatWasPublishedOverIt) {
  Set({{"pool", "64"}});
  const ChangeRequest request = Open(kPublish, "revert_after { seconds: 2 }");
  Sql hold = Hold(request);
  Release({{"pool", "16"}});
  RequireApprovals(1);
  Freeze();
  hold.Run("COMMIT");

  EXPECT_THAT(AwaitState(request, ChangeRequest::STATE_REVERTED).message(), HasSubstr("pool"));
  EXPECT_EQ(Served(), (Values{{"banner", "off"}, {"pool", "16"}}));
  // That would bring the sale back for good.
  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns'"), FailsWith(reasons::kApprovalRequired));
}

TEST_F(ScheduleTest, ARevertCanBeCalledOffUnlessItWasPartOfWhatWasApproved) {
  const ChangeRequest request = Open(kPublish, "revert_after { seconds: 3600 }");
  RequireApprovals(1);
  EXPECT_THAT(ActOn<v1::CloseChangeRequestRequest>(request, *this),
              FailsWith(reasons::kRequestState));

  RequireApprovals(0);
  EXPECT_FALSE(Must(ActOn<v1::CloseChangeRequestRequest>(request, *this)).has_revert_time());
}

TEST_F(ScheduleTest, ItFailsWithoutItsApprovalsOrInAFreeze) {
  RequireApprovals(1);
  EXPECT_THAT(AwaitState(ScheduleSoon(), ChangeRequest::STATE_FAILED).message(),
              HasSubstr("0 of 1 approvals"));
  RequireApprovals(0);

  const ChangeRequest request = ScheduleSoon();
  Sql hold = Hold(request);
  Freeze();
  hold.Run("COMMIT");

  EXPECT_THAT(AwaitState(request, ChangeRequest::STATE_FAILED).message(), HasSubstr("the sale"));
  EXPECT_EQ(Served().at("banner"), "off");
}

TEST_F(ScheduleTest, ApprovalDoesNotBringItForward) {
  RequireApprovals(1);
  const ChangeRequest request = Open(kPublish, "schedule_time " + After(absl::Hours(1)));

  EXPECT_EQ(Approve(request).state(), ChangeRequest::STATE_APPROVED);
  EXPECT_THAT(ActOn<v1::ApplyChangeRequestRequest>(request, *this),
              FailsWith(reasons::kRequestState, "waits for its time"));
  EXPECT_EQ(Served().at("banner"), "off");
}

TEST_F(ScheduleTest, WhatIsKnownToStopItIsSaidAtOnce) {
  Freeze(absl::Hours(2));
  const std::string brief = Out("serin token create shop --expires 1h");

  EXPECT_THAT(Refusal("serin publish shop/dev -m why --at 150m"),
              HasSubstr("at that time: dev is frozen"));
  EXPECT_THAT(Refusal("serin publish shop/dev -m why --at 90m --token " + brief),
              HasSubstr("expires before then"));
  EXPECT_THAT(Refusal("serin publish shop/dev -m why --at 2020-01-05T02:00Z"),
              HasSubstr("must be after now"));
  EXPECT_THAT(Refusal("serin publish shop/dev -m why --at 400d"), HasSubstr("366 days"));
  EXPECT_THAT(Refusal("serin publish shop/prod -m why --revert-after 1h"),
              HasSubstr("first release"));
  // The freeze has not begun.
  Publish();
}

TEST_F(ScheduleTest, ARolloutWaitsOutAFreezeThatBeginsWhileItRuns) {
  CreateBranch();
  Release({{"pool", "16"}}, "@gray");
  const std::string name =
      StartPipeline("stages: [type: approval, {type: gray, percent: 100}, type: promote]");
  AwaitRollout(name, "it asks",
               [](const v1::Rollout& now) { return now.stages(0).awaits_judgment(); });
  Freeze();
  Must(Try<v1::JudgeRolloutRequest>("name: '" + name + "' decision: DECISION_APPROVE"));

  AwaitRollout(name, "it meets the freeze", [](const v1::Rollout& now) {
    return absl::StrContains(now.stages(1).message(), "frozen");
  });
  EXPECT_EQ(Served("id: 'web-1'").at("pool"), "8");

  LiftFreezes();
  EXPECT_EQ(AwaitEnd(name).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_EQ(Served().at("pool"), "16");
}

TEST_F(ScheduleTest, AFreezeIsOfOneEnvironmentAndAnApprovedRequestOutlastsIt) {
  RequireApprovals(1);
  Freeze();
  Release({{"pool", "1"}}, "prod");
  const ChangeRequest request = Approve(Open());
  EXPECT_THAT(request.message(), HasSubstr("frozen"));

  LiftFreezes();

  EXPECT_EQ(Must(ActOn<v1::ApplyChangeRequestRequest>(request, *this)).state(),
            ChangeRequest::STATE_APPLIED);
  EXPECT_EQ(Served().at("banner"), "sale");
}

class TwoAdmins : public PrivateStackTest {
 protected:
  TwoAdmins() : PrivateStackTest(/*admin_replicas=*/2) {}
};

class ScheduleCrashTest : public WithSchedules<TwoAdmins> {
 protected:
  void KillAdmins() const {
    admin(0).Kill();
    admin(1).Kill();
  }

  void ExpectAppliedOnce(const ChangeRequest& request, size_t releases_before) const {
    AwaitState(request, ChangeRequest::STATE_APPLIED);
    EXPECT_THAT(History(), SizeIs(releases_before + 1));
    // A second firing would find nothing to publish, but would be audited.
    EXPECT_EQ(Database().Value("SELECT count(*) FROM audit_events WHERE change_request = '" +
                               request.name() + "'"),
              "1");
  }
};

TEST_F(ScheduleCrashTest, ItFiresOnceWhetherTheAdminsAreKilledBeforeDuringOrAfter) {
  ChangeRequest request = ScheduleSoon();
  KillAdmins();
  WaitUntil("its time has passed",
            [&] { return absl::ToUnixSeconds(absl::Now()) > request.schedule_time().seconds(); });
  StartAll();
  ExpectAppliedOnce(request, 1);

  // With the release written, and the revision not yet.
  Set({{"banner", "second"}});
  request = ScheduleSoon();
  Sql hold = Database();
  hold.Run("BEGIN; LOCK TABLE change_log IN SHARE MODE");
  WaitUntil("a scheduler is in the middle of it", [&] {
    return Database().Value(
               "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
               " AND query LIKE '%INSERT INTO change_log%'") == "1" ||
           Reread(request).has_apply_time();
  });
  KillAdmins();
  hold.Run("COMMIT");
  StartAll();
  ExpectAppliedOnce(request, 2);

  KillAdmins();
  StartAll();
  Set({{"banner", "third"}});
  ExpectAppliedOnce(ScheduleSoon(), 3);
  ExpectAppliedOnce(request, 3);
  EXPECT_EQ(Served().at("banner"), "third");
}

}  // namespace
}  // namespace serin::test

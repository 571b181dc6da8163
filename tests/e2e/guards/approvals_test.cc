#include "tests/e2e/guards/guard_test.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

using v1::ChangeRequest;
using Approval = v1::ApproveChangeRequestRequest;

class ApprovalTest : public GuardTest {
 protected:
  void SetUp() override {
    GuardTest::SetUp();
    Release({{"pool", "8"}, {"timeout", "30"}});
    RequireApprovals(1);
  }

  Operator WithAnotherToken(const Operator& user, const std::string& limits = "") const {
    return As(Must(Call<v1::CreateTokenResponse, v1::CreateTokenRequest>(absl::StrCat(
                       "parent: '", NameOf(user), "' token_id: '", UniqueId("t"), "' ", limits)))
                  .secret());
  }
};

TEST_F(ApprovalTest, ARequestShipsWhatItShowedAndLeavesLaterEditsInTheDraft) {
  Set({{"pool", "16"}});
  const ChangeRequest request = Open();
  Set({{"pool", "32"}, {"timeout", "1"}});

  const ChangeRequest shown = Reread(request);
  ASSERT_THAT(shown.effects(), SizeIs(1));
  EXPECT_EQ(shown.effects(0).audience(), "all its clients");
  ASSERT_THAT(shown.effects(0).diff().changes(), SizeIs(1));
  EXPECT_EQ(shown.effects(0).diff().changes(0).ShortDebugString(),
            R"(key: "pool" old_value: "8" new_value: "16")");
  EXPECT_EQ(Served().at("pool"), "8");

  EXPECT_EQ(Approve(request).state(), ChangeRequest::STATE_APPLIED);
  EXPECT_EQ(Served(), (Values{{"pool", "16"}, {"timeout", "30"}}));
  EXPECT_EQ(DraftValues(), (Values{{"pool", "32"}, {"timeout", "1"}}));
  EXPECT_EQ(History().at(0).change_request(), request.name());
  EXPECT_EQ(History().at(0).author(), "users/admin");
}

TEST_F(ApprovalTest, AnAuthorCannotApproveByASecondTokenOrOtherwise) {
  const Operator editor = User(v1::ROLE_OWNER);
  const Operator overwritten = User(v1::ROLE_OWNER);
  const Operator requester = User(v1::ROLE_OWNER);
  const Operator bystander = User(v1::ROLE_OWNER);
  overwritten.Set({{"pool", "12"}});
  editor.Set({{"pool", "16"}});
  bystander.Set({{"timeout", "5"}});
  bystander.Set({{"timeout", "30"}});
  const ChangeRequest request = Must(TryOpen(requester));
  // Nor does wiping the draft make anybody forget.
  Must(editor.Try<v1::DiscardDraftRequest>("name: '$ns'"));

  for (const Operator& author : {editor, overwritten, requester}) {
    for (const Operator& guise :
         {author, WithAnotherToken(author),
          WithAnotherToken(author,
                           "token { limits { role: ROLE_RELEASER scope: 'apps/$app' } }")}) {
      EXPECT_THAT(ActOn<Approval>(request, guise), FailsWith(reasons::kOwnChange));
    }
    EXPECT_THAT(ActOn<v1::ApplyChangeRequestRequest>(request, author),
                FailsWith(reasons::kRequestState));
    // An owner can make no accomplice, and cannot lower the bar.
    const auto denied = FailsWith(reasons::kPermissionDenied);
    EXPECT_THAT(author.Try<v1::CreateUserRequest>("user_id: '$app'"), denied);
    EXPECT_THAT(
        author.Try<v1::CreateTokenRequest>("parent: '" + NameOf(bystander) + "' token_id: 'x'"),
        denied);
    EXPECT_THAT(author.Try<v1::UpdateEnvironmentRequest>("environment { name: 'envs/dev' }"),
                denied);
  }
  EXPECT_EQ(Served().at("pool"), "8");

  EXPECT_EQ(Must(ActOn<Approval>(request, bystander)).state(), ChangeRequest::STATE_APPLIED);
  EXPECT_EQ(Served().at("pool"), "16");
}

TEST_F(ApprovalTest, WhoeverWroteABranchsValuesCannotApproveTheirWayOut) {
  const Operator editor = User(v1::ROLE_OWNER);
  CreateBranch();
  editor.Release({{"pool", "16"}}, "@gray");

  for (const char* action :
       {"set_branch_rules { name: '$ns/branches/gray' rules { labels: 'canary' } }",
        "promote_branch { name: '$ns/branches/gray' }",
        "start_rollout { target: '$ns/branches/gray' steps { percents: 100 liveness_only: true } "
        "}"}) {
    const ChangeRequest request = Open(action);
    EXPECT_EQ(request.effects(0).diff().changes().at(0).new_value(), "16") << action;
    EXPECT_THAT(ActOn<Approval>(request, editor), FailsWith(reasons::kOwnChange)) << action;
  }
}

TEST_F(ApprovalTest, WhoeverWroteAValueCannotApproveARollbackToIt) {
  const Operator editor = User(v1::ROLE_OWNER);
  editor.Set({{"pool", "16"}});
  Approve(Open());
  Rollback();

  EXPECT_THAT(ActOn<Approval>(Open("rollback { name: '$ns' to_release: 2 }"), editor),
              FailsWith(reasons::kOwnChange));
}

TEST_F(ApprovalTest, AClustersFirstReleaseIsReviewedAgainstWhatItsClientsHaveAndCanBeUndone) {
  CreateCluster("eu");
  const std::string publish = "publish { name: '" + Name("dev/eu") + "' }";
  EXPECT_THAT(TryOpen(*this, publish), FailsWith(reasons::kDrasticChange, "from 2 to 0"));
  Set({{"timeout", "5"}}, "dev/eu");

  const ChangeRequest request = Open(publish);

  std::vector<std::string> diff;
  for (const auto& change : request.effects(0).diff().changes())
    diff.push_back(change.ShortDebugString());
  const std::string origin = " old_origin: \"" + Name() + "/releases/1\"";
  EXPECT_THAT(diff,
              UnorderedElementsAre(R"(key: "pool" old_value: "8")" + origin,
                                   R"(key: "timeout" old_value: "30" new_value: "5")" + origin));
  EXPECT_THAT(request.warnings(), ElementsAre(HasSubstr(R"(lose "pool")")));

  Approve(request);
  Freeze();
  EXPECT_THAT(Out("serin rollback shop/dev/eu --dry-run"), HasSubstr("pool"));
  EXPECT_THAT(Notes("serin rollback shop/dev/eu"), HasSubstr("does not follow"));
  EXPECT_EQ(Served("cluster: 'eu'"), Served());
}

TEST_F(ApprovalTest, AnOverridesFirstReleaseIsReviewedAgainstThePublicValuesAndCanBeUndone) {
  const Operator owner = NewApp();
  const std::string place = "dev/default/" + owner.app();
  owner.CreatePublicNamespace(owner.app());
  RequireApprovals(0);
  owner.Release({{"host", "shared"}}, place);
  RequireApprovals(1);
  CreateOverride(place);
  Set({{"host", "own"}}, place);

  const ChangeRequest request = Approve(Open("publish { name: '" + Name(place) + "' }"));
  EXPECT_EQ(request.effects(0).diff().changes().at(0).old_value(), "shared");
  EXPECT_EQ(Served("", owner.app()).at("host"), "own");

  Rollback(place);
  EXPECT_EQ(Served("", owner.app()).at("host"), "shared");
}

TEST_F(ApprovalTest, EachApproverCountsOnceAndOnlyWhileAReleaser) {
  RequireApprovals(2);
  Set({{"pool", "16"}});
  const ChangeRequest request = Open();
  const Operator first = User(v1::ROLE_RELEASER);

  EXPECT_THAT(ActOn<Approval>(request, User(v1::ROLE_EDITOR)),
              FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(ActOn<Approval>(request, User(v1::ROLE_RELEASER, "apps/$app/envs/prod")),
              FailsWith(reasons::kPermissionDenied));
  Must(ActOn<Approval>(request, first));
  EXPECT_THAT(ActOn<Approval>(request, WithAnotherToken(first)),
              FailsWith(reasons::kRequestState, "already"));
  Must(Try<v1::UpdateUserRequest>("user { name: '" + NameOf(first) + "' disabled: true }"));

  const ChangeRequest short_of_one = Approve(request);
  EXPECT_EQ(short_of_one.state(), ChangeRequest::STATE_PENDING);
  EXPECT_TRUE(short_of_one.approvals(0).lapsed());
  EXPECT_EQ(Approve(request).state(), ChangeRequest::STATE_APPLIED);
}

TEST_F(ApprovalTest, ApprovalsAtTheSameMomentApplyItOnce) {
  Set({{"pool", "16"}});
  const ChangeRequest request = Open();
  const std::vector<Operator> approvers{User(v1::ROLE_RELEASER), User(v1::ROLE_RELEASER),
                                        User(v1::ROLE_RELEASER), User(v1::ROLE_RELEASER)};

  const auto taken =
      Concurrently(4, [&](int i) { return int{ActOn<Approval>(request, approvers[i]).ok()}; });

  EXPECT_THAT(taken, UnorderedElementsAre(1, 0, 0, 0));
  EXPECT_THAT(History(), SizeIs(2));
}

TEST_F(ApprovalTest, ARequestGoesStaleWhenWhatItWasMadeOnChanges) {
  CreateBranch();
  Release({{"timeout", "5"}}, "@gray");
  const ChangeRequest promotion = Open("promote_branch { name: '$ns/branches/gray' }");
  Release({{"timeout", "0"}}, "@gray");
  EXPECT_EQ(Reread(promotion).state(), ChangeRequest::STATE_STALE);

  const ChangeRequest widening =
      Open("set_branch_rules { name: '$ns/branches/gray' rules { percent: 5 } }");
  Set({{"pool", "16"}});
  const ChangeRequest overtaken = Open();
  Set({{"pool", "32"}});
  Approve(Open());

  for (const ChangeRequest& request : {promotion, widening, overtaken}) {
    EXPECT_THAT(ActOn<Approval>(request, User(v1::ROLE_RELEASER)),
                FailsWith(reasons::kRequestState, "has changed since"));
  }
  EXPECT_EQ(Served(), (Values{{"pool", "32"}, {"timeout", "30"}}));
}

TEST_F(ApprovalTest, ADeletionDoesNotCoverWhatWasPublishedAfterItWasReviewed) {
  const ChangeRequest deletion = Open("delete_app { name: 'apps/$app' force: true }");
  Release({{"pool", "1"}}, "prod");

  EXPECT_EQ(Approve(deletion).state(), ChangeRequest::STATE_STALE);

  EXPECT_EQ(Approve(Open("delete_app { name: 'apps/$app' force: true }")).state(),
            ChangeRequest::STATE_APPLIED);
  EXPECT_THAT(Try<v1::GetAppRequest>("name: 'apps/$app'"), FailsWith(reasons::kNotFound));
}

TEST_F(ApprovalTest, ARequestDoesNoMoreThanItsRequesterMay) {
  Set({{"pool", "16"}});
  EXPECT_THAT(TryOpen(User(v1::ROLE_EDITOR)), FailsWith(reasons::kPermissionDenied));

  const Operator requester = User(v1::ROLE_RELEASER);
  const ChangeRequest request = Must(TryOpen(requester));
  Must(Try<v1::RevokeTokenRequest>("name: '" + NameOf(requester) + "/tokens/test'"));

  EXPECT_THAT(Approve(request).message(), HasSubstr("it cannot be done as"));
  EXPECT_EQ(Served().at("pool"), "8");
}

TEST_F(ApprovalTest, OnlyThoseWhoMayViewAllThatItChangesSeeIt) {
  Set({{"pool", "16"}});
  const ChangeRequest request = Open();
  const auto listed_to = [](const Operator& user) {
    return Must(user.Call<v1::ListChangeRequestsResponse, v1::ListChangeRequestsRequest>(
                    "scope: 'apps/$app'"))
        .change_requests_size();
  };
  const Operator elsewhere = User(v1::ROLE_OWNER, "apps/$app/envs/prod");

  EXPECT_EQ(listed_to(User(v1::ROLE_VIEWER)), 1);
  EXPECT_EQ(listed_to(elsewhere), 0);
  EXPECT_THAT(ActOn<v1::GetChangeRequestRequest>(request, elsewhere),
              FailsWith(reasons::kPermissionDenied));
}

TEST_F(ApprovalTest, ARolloutIsApprovedOnceWithThePipelineThatWasShown) {
  CreateBranch();
  Release({{"pool", "16"}}, "@gray");
  const auto save = [&](const std::string& yaml) {
    Must(Try<v1::SavePipelineRequest>("name: 'apps/$app/pipelines/p' " + Source(yaml)));
  };
  save("stages: [{type: gray, percent: 50}, type: promote]");
  const ChangeRequest request = Open("start_rollout { target: '$ns/branches/gray' pipeline: 'p' }");
  EXPECT_THAT(request.effects(0).detail(), HasSubstr("percent: 50"));
  save("stages: [type: promote]");

  const v1::Rollout rollout = AwaitEnd(Approve(request).results().at(0));

  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_THAT(rollout.stages(), SizeIs(2));
  EXPECT_EQ(History().at(0).change_request(), request.name());
}

TEST_F(ApprovalTest, AnEmergencyTakesItsOwnRoleAndAReasonAndStandsOut) {
  Freeze();
  Set({{"pool", "16"}});
  const Operator owner = User(v1::ROLE_OWNER);
  const std::string responder = NewUser(v1::ROLE_RESPONDER);

  EXPECT_THAT(TryOpen(owner, kPublish, "emergency: true"),
              FailsWith(reasons::kPermissionDenied, "responder"));
  EXPECT_THAT(owner.Try<v1::GrantRoleRequest>("grant { grantee: '" + NameOf(owner) +
                                              "' role: ROLE_RESPONDER scope: 'apps/$app' }"),
              FailsWith(reasons::kPermissionDenied));
  const std::string publish = "serin publish shop/dev --emergency --token " + responder;
  EXPECT_THAT(Refusal(publish), HasSubstr("needs a reason"));
  EXPECT_EQ(Served().at("pool"), "8");

  EXPECT_THAT(Out(publish + " --reason 'out of connections'"), HasSubstr("Published"));

  EXPECT_EQ(Served().at("pool"), "16");
  const std::vector<v1::AuditEvent> events = Audited("kind: KIND_EMERGENCY");
  ASSERT_THAT(events, SizeIs(1));
  EXPECT_EQ(events[0].actor(), NameOf(As(responder)));
  EXPECT_EQ(events[0].message(), "out of connections");
  EXPECT_THAT(Out("serin audit list shop"), HasSubstr("EMERGENCY"));
}

TEST_F(ApprovalTest, TheCommandLineOpensARequestAndSaysHowItEnded) {
  Set({{"pool", "16"}});
  EXPECT_THAT(Refusal("serin publish shop/dev"),
              AllOf(HasSubstr("1 approval"), HasSubstr("--reason")));
  EXPECT_THAT(Notes("serin publish shop/dev --dry-run"), HasSubstr("1 approval"));

  const Outcome opened = Attempt("serin publish shop/dev -m 'More load' --wait");
  EXPECT_EQ(opened.exit_code, 3);
  EXPECT_THAT(opened.out, AllOf(HasSubstr("More load"), HasSubstr("16")));
  const std::string name = Json("serin request list shop --json").at(0).at("name");
  const std::string which = " shop " + name.substr(name.rfind('/') + 1);
  EXPECT_THAT(opened.err, HasSubstr("serin request approve" + which));
  EXPECT_THAT(Refusal("serin request approve" + which), HasSubstr("another releaser"));

  Program waiting = InBackground("serin request show --wait" + which);
  waiting.WaitForOutput("Waiting");
  Out("serin request close -m 'Not today' --token " + NewUser(v1::ROLE_RELEASER) + which);

  const Outcome waited = waiting.Wait();
  EXPECT_EQ(waited.exit_code, 1);
  EXPECT_THAT(waited.err, AllOf(HasSubstr("rejected"), HasSubstr("Not today")));
  EXPECT_EQ(Out("serin request list shop --json"), "[]\n");
}

}  // namespace
}  // namespace serin::test

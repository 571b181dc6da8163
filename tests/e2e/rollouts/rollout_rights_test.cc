// Who may start and steer a rollout, and whose rights its stages have.

#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class RolloutRightsTest : public WithPipelines<StackTest> {
 protected:
  void SetUp() override {
    WithPipelines::SetUp();
    PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  }

  absl::StatusOr<v1::Rollout> StartAs(const Operator& user, const std::string& stages,
                                      const std::string& place = "@gray") const {
    return user.Call<v1::Rollout, v1::StartRolloutRequest>("target: '" + Name(place) + "' " +
                                                           Stages(stages));
  }
  static v1::Caller Who(const Operator& user) {
    return Must(user.Call<v1::Caller>(v1::GetCallerRequest()));
  }
  absl::Status Demote(const Operator& user) const {
    return Try<v1::RevokeRoleRequest>("grant { grantee: '" + Who(user).user() +
                                      "' role: ROLE_RELEASER scope: 'apps/$app' }");
  }

  // Starts `stages`, whose second is an approval, and approves it once `lose` has done its work.
  v1::Rollout EndAfter(const std::string& stages,
                       const std::function<absl::Status(const Operator&)>& lose) const {
    const Operator starter = As(NewUser(v1::ROLE_RELEASER));
    const std::string name = Must(StartAs(starter, stages)).name();
    AwaitQuestion(name, 1);
    Must(Steer<v1::PauseRolloutRequest>(name));
    Must(lose(starter));
    Must(Approve(name));
    Must(Steer<v1::ResumeRolloutRequest>(name));
    return AwaitEnd(name);
  }
};

TEST_F(RolloutRightsTest, StartingTakesWhatTheStagesWouldByHand) {
  const std::string stages = "[{type: gray, percent: 100}, type: promote]";
  for (const std::string& token :
       {NewUser(v1::ROLE_VIEWER), NewUser(v1::ROLE_EDITOR), NewToken(v1::ROLE_EDITOR),
        NewUser(v1::ROLE_RELEASER, "apps/$app/envs/prod")}) {
    EXPECT_THAT(As(token).Try<v1::PromoteBranchRequest>("name: '" + Name("@gray") + "'"),
                FailsWith(reasons::kPermissionDenied));
    EXPECT_THAT(StartAs(As(token), stages), FailsWith(reasons::kPermissionDenied, "releaser"));
  }

  const Operator releaser = As(NewUser(v1::ROLE_RELEASER, "$ns"));
  EXPECT_THAT(StartAs(releaser, "[type: approval]", Dev()), FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(
      releaser.Try<v1::SavePipelineRequest>("name: 'apps/$app/pipelines/p' " + Stages(stages)),
      FailsWith(reasons::kPermissionDenied));
  const std::string name = Must(StartAs(releaser, stages)).name();

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED");
  const std::string user = Who(releaser).user();
  EXPECT_THAT(Audited(name, "'users/' || actor"), ElementsAre(user, user));
  EXPECT_EQ(History().at(0).author(), user);
}

TEST_F(RolloutRightsTest, OnlyTheTargetsReleasersSteerAndOnlyItsViewersSee) {
  CreateNamespace("db");
  const std::string name = Launch("[type: approval]");
  AwaitQuestion(name, 0);
  const std::string named = "name: '" + name + "'";
  const Operator editor = As(NewUser(v1::ROLE_EDITOR));
  const Operator neighbour = As(NewUser(v1::ROLE_RELEASER, Name("dev/default/db")));

  for (const Operator* user : {&editor, &neighbour}) {
    EXPECT_THAT(
        (std::vector{
            user->Try<v1::PauseRolloutRequest>(named), user->Try<v1::ResumeRolloutRequest>(named),
            user->Try<v1::JudgeRolloutRequest>(named + " decision: DECISION_APPROVE"),
            user->Try<v1::AbortRolloutRequest>(named), user->Try<v1::RetryRolloutRequest>(named)}),
        Each(FailsWith(reasons::kPermissionDenied)));
  }
  EXPECT_THAT(editor.Try<v1::GetRolloutRequest>(named), IsOk());
  EXPECT_THAT(neighbour.Try<v1::GetRolloutRequest>(named), FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(neighbour.Try<v1::ListRolloutEventsRequest>("parent: '" + name + "'"),
              FailsWith(reasons::kPermissionDenied));
  const auto listed =
      neighbour.Call<v1::ListRolloutsResponse, v1::ListRolloutsRequest>("parent: 'apps/$app'");
  EXPECT_THAT(Must(listed).rollouts(), IsEmpty());
  EXPECT_THAT(As(NewUser(v1::ROLE_RELEASER, "$ns")).Try<v1::AbortRolloutRequest>(named), IsOk());
}

TEST_F(RolloutRightsTest, HoweverTheStarterLosesTheRightItIsRolledBack) {
  const std::vector<std::function<absl::Status(const Operator&)>> losses{
      [&](const Operator& user) { return Demote(user); },
      [&](const Operator& user) { return Steer<v1::RevokeTokenRequest>(Who(user).token().name()); },
      [&](const Operator& user) { return Steer<v1::DeleteUserRequest>(Who(user).user()); },
      [&](const Operator& user) {
        return Try<v1::UpdateUserRequest>("user { name: '" + Who(user).user() +
                                          "' disabled: true }");
      }};
  for (const auto& lose : losses) {
    const v1::Rollout ended =
        EndAfter("[{type: gray, percent: 100}, type: approval, type: promote]", lose);

    EXPECT_EQ(Statuses(ended), "TERMINAL: SUCCEEDED+undone TERMINAL NOT_STARTED");
    EXPECT_THAT(ended.message(), HasSubstr("its starter may no longer do this"));
    EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "8"}}));
  }
}

TEST_F(RolloutRightsTest, ALostRightIsNotAFailureThatAStageCanPassOver) {
  for (const std::string choice : {"ignore", "haltBranch"}) {
    const v1::Rollout ended =
        EndAfter("[{type: gray, percent: 100}, {type: approval, onFailure: " + choice + "}]",
                 [&](const Operator& user) { return Demote(user); });

    EXPECT_EQ(Statuses(ended), "TERMINAL: SUCCEEDED+undone TERMINAL") << choice;
    EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "8"}}));
  }
}

TEST_F(RolloutRightsTest, APromotionIsUndoneForAStarterWhoIsGone) {
  const v1::Rollout ended = EndAfter("[type: promote, type: approval]", [&](const Operator& user) {
    return Steer<v1::DeleteUserRequest>(Who(user).user());
  });

  EXPECT_EQ(Statuses(ended), "TERMINAL: SUCCEEDED+undone TERMINAL");
  EXPECT_EQ(Served(), (Values{{"pool", "8"}}));
}

}  // namespace
}  // namespace serin::test

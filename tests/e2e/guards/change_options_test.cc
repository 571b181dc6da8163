#include "common/model/api/action.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

class ChangeOptionsTest : public GuardTest {
 protected:
  void SetUp() override {
    GuardTest::SetUp();
    Release({{"timeout", "30"}});
    Set({{"timeout", "5"}});
  }

  static absl::StatusOr<v1::ReleaseOutcome> PublishAs(const Operator& user,
                                                      const std::string& fields) {
    return user.Call<v1::ReleaseOutcome, v1::PublishRequest>("name: '$ns' " + fields);
  }

  std::vector<v1::ChangeRequest> Requests() const {
    const auto page = Must(Call<v1::ListChangeRequestsResponse, v1::ListChangeRequestsRequest>(
        "scope: 'apps/$app' show_closed: true"));
    return {page.change_requests().begin(), page.change_requests().end()};
  }

  const std::string open_ = "change_options { reason: 'why' if_blocked: IF_BLOCKED_OPEN_REQUEST } ";
  const std::string hurry_ = "change_options { reason: 'fire' if_blocked: IF_BLOCKED_EMERGENCY } ";
};

TEST_F(ChangeOptionsTest, ExactlyTheCallsThatARequestCanCarryHaveThem) {
  for (const rpc::Method* method : rpc::MethodsIn(rpc::kManagementPackage)) {
    EXPECT_EQ(rpc::AsAction(*rpc::NewMessage(*method->input_type())).has_value(),
              method->input_type()->FindFieldByName("change_options") != nullptr)
        << method->name();
  }
}

TEST_F(ChangeOptionsTest, WhereNothingBlocksItTheCallIsMadeAndItsReasonKept) {
  EXPECT_EQ(Must(PublishAs(*this, open_)).release().number(), 2);

  EXPECT_THAT(Requests(), IsEmpty());
  EXPECT_EQ(Audited().at(0).message(), "why");
}

TEST_F(ChangeOptionsTest, ABlockedCallOpensOneRequestHoweverOftenItIsSent) {
  RequireApprovals(1);

  const absl::Status first = PublishAs(*this, open_ + "request_id: 'r'").status();
  EXPECT_THAT(first, FailsWith(reasons::kRequestOpened));
  EXPECT_EQ(PublishAs(*this, open_ + "request_id: 'r'").status(), first);

  ASSERT_THAT(Requests(), SizeIs(1));
  EXPECT_EQ(Requests()[0].name(), ResourceIn(first));
  EXPECT_EQ(Requests()[0].reason(), "why");
  EXPECT_EQ(Served().at("timeout"), "30");
  Approve(Requests()[0]);
  EXPECT_EQ(Served().at("timeout"), "5");
}

TEST_F(ChangeOptionsTest, NoRequestIsOpenedUnaskedWithoutAReasonOrInADryRun) {
  RequireApprovals(1);
  const std::string no_reason = "change_options { if_blocked: IF_BLOCKED_OPEN_REQUEST } ";

  EXPECT_THAT(PublishAs(*this, "change_options { reason: 'why' }"),
              FailsWith(reasons::kApprovalRequired));
  EXPECT_THAT(PublishAs(*this, no_reason), FailsWith(reasons::kApprovalRequired));
  EXPECT_THAT(Must(PublishAs(*this, open_ + "validate_only: true")).warnings(),
              Contains(HasSubstr("1 approval")));
  EXPECT_THAT(Requests(), IsEmpty());

  EXPECT_THAT(PublishAs(*this, no_reason + "message: 'faster'"),
              FailsWith(reasons::kRequestOpened));
  EXPECT_EQ(Requests().at(0).reason(), "faster");
}

TEST_F(ChangeOptionsTest, TheCommandLineGivesItsMessageAsTheReason) {
  StartGray({{"timeout", "1"}}, "labels: 'canary'");
  SetRules({});
  RequireApprovals(1);

  EXPECT_EQ(Attempt("serin rollout start shop/dev@gray -m faster").exit_code, 3);

  EXPECT_EQ(Requests().at(0).reason(), "faster");
}

TEST_F(ChangeOptionsTest, OnlyAResponderGetsPastAFreeze) {
  Freeze();

  EXPECT_THAT(PublishAs(*this, open_), FailsWith(reasons::kFrozen));
  EXPECT_THAT(PublishAs(User(v1::ROLE_RELEASER), hurry_), FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(Requests(), IsEmpty());

  const v1::ReleaseOutcome outcome = Must(PublishAs(User(v1::ROLE_RESPONDER), hurry_));
  EXPECT_EQ(Must(ServedBy(replica(), outcome.revision())).at("timeout"), "5");
  EXPECT_TRUE(Requests().at(0).emergency());
  EXPECT_EQ(outcome.release().change_request(), Requests().at(0).name());
}

}  // namespace
}  // namespace serin::test

// Tries every write route of workloads against each guard.

#include <set>

#include "tests/e2e/workloads/pairing_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class GuardedWorkloadTest : public PairingTest {
 protected:
  void ExpectStopped(const std::string& method, const std::string& command,
                     const std::string& why) {
    tried_.insert(method);
    EXPECT_THAT(Refusal(command), HasSubstr(why)) << command;
  }

  // Going back works all the while.
  void TryEveryRoute(const std::string& raise, const std::string& lower, const std::string& why) {
    Prepare("16");
    Out("serin deploy shop/dev --image shop:3 --wait; serin deploy shop/dev --image shop:4 --wait");
    Out("serin deploy shop/dev --canary --image shop:5 --weight 20 --wait;" + raise);

    ExpectStopped("SetCanaryWeight", "serin canary weight shop/dev 21", why);
    ExpectStopped("SetCanaryWeight", "serin canary weight shop/dev 20 --header x-try=1", why);
    ExpectStopped("RatifyCanary", "serin canary ratify shop/dev", why);
    Out("serin canary weight shop/dev 5 --wait; serin canary retract shop/dev --wait");
    Out("serin deploy undo shop/dev --wait");
    tried_.insert("RetractCanary");
    TakeWrites();

    ExpectStopped("UndoDeploy", "serin deploy undo shop/dev", why);
    ExpectStopped("DeployWorkload", "serin deploy shop/dev --image shop:6", why);
    ExpectStopped("DeployWorkload", "serin deploy shop/dev --replicas 1", why);
    ExpectStopped("StartCanary", "serin deploy shop/dev --canary --image shop:6", why);
    ExpectStopped("StartCanary", kStart, why);
    ExpectStopped("StartRollout", kStart + " --steps 50", why);
    ExpectStopped("DeleteWorkload", "serin workload delete shop/dev", why);

    EXPECT_EQ(Workload().state(), v1::Workload::STATE_STABLE);
    EXPECT_THAT(TakeWrites(), IsEmpty());
    for (const rpc::Method* method : rpc::MethodsIn(rpc::kManagementPackage)) {
      if (method->service()->name() != "WorkloadService") continue;
      if (method->input_type()->FindFieldByName("validate_only") == nullptr) continue;
      EXPECT_TRUE(tried_.contains(method->name())) << "try " << method->name();
    }
    Out(lower + "; serin deploy undo shop/dev --wait");
  }

  // Returns the request as it was shown.
  std::string GetApproved(const std::string& command) {
    const Outcome opened = Attempt(command + " --reason why");
    EXPECT_EQ(opened.exit_code, 3) << opened;
    EXPECT_THAT(Out(absl::StrCat("serin request approve shop ", ++requests_, " --token ",
                                 NewUser(v1::ROLE_RELEASER))),
                HasSubstr("is applied"));
    return opened.out;
  }

 private:
  std::set<std::string> tried_;
  int requests_ = 0;
};

TEST_F(GuardedWorkloadTest, NoRouteGetsPastApprovals) {
  TryEveryRoute("serin env update dev --required-approvals 1",
                "serin env update dev --required-approvals 0", "1 approval");
}

TEST_F(GuardedWorkloadTest, NoRouteGetsPastAFreeze) {
  TryEveryRoute("serin freeze create dev --until 1h --reason sale", "serin freeze lift dev 1",
                "frozen");
}

TEST_F(GuardedWorkloadTest, NoCanaryTakesABranchThatBreaksItsSchema) {
  Prepare("0");
  Out("serin branch rules shop/dev@gray --label nobody");
  Release({{"pool", "16"}}, "@gray");
  Out("echo 'properties: {pool: {minimum: 1}}' | serin schema set shop application -");
  Rollback("@gray");

  ExpectStopped("StartCanary", kStart, "minimum: 1");
  ExpectStopped("StartRollout", kStart + " --steps 50", "minimum: 1");
  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop"));
}

TEST_F(GuardedWorkloadTest, AnApprovedCanaryGoesOutWithItsBranchAndItsUndoingWaitsForNobody) {
  Prepare("16");
  Out("serin env update dev --required-approvals 1");

  const std::string shown = GetApproved(kStart);
  EXPECT_THAT(shown, HasSubstr("give shop:2 10% of the traffic"));
  EXPECT_THAT(shown, HasSubstr("kind: Deployment"));
  EXPECT_THAT(shown, HasSubstr("16"));
  AwaitStatus("State:      canary");
  GetApproved("serin canary weight shop/dev 50");
  GetApproved("serin canary ratify shop/dev");
  AwaitStatus("State:      stable");
  EXPECT_EQ(Served().at("pool"), "16");

  Out("serin freeze create dev --until 1h --reason sale");
  Database().Run("UPDATE workload_history SET create_time = create_time - interval '25 hours'");
  EXPECT_THAT(Refusal("serin deploy undo shop/dev"), HasSubstr("takes a change request"));
  Database().Run("UPDATE workload_history SET create_time = create_time + interval '2 hours'");
  Out("serin deploy undo shop/dev --wait");
  EXPECT_EQ(Served().at("pool"), "8");

  Out("serin freeze lift dev 1");
  EXPECT_THAT(GetApproved("serin deploy shop/dev --image shop:3"), HasSubstr("shop:3"));
}

}  // namespace
}  // namespace serin::test

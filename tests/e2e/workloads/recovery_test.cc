#include <atomic>
#include <csignal>
#include <memory>

#include "serin/v1/workloads.pb.h"
#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using WorkloadRecoveryTest = WorkloadTest;

TEST_F(WorkloadRecoveryTest, KillingTheAdminProcessAfterEachWriteStillConverges) {
  CreateBranch();
  Release({{"pool", "16"}}, "@gray");
  const auto victim = std::make_shared<std::atomic<pid_t>>(admin().id());
  // Before it has had the answer, so it can have stored nothing of the write.
  AfterEachWrite([victim](const ApiCall& /*call*/) { kill(*victim, SIGKILL); });
  size_t kills = 0;
  const auto converge = [&](const std::string& command) {
    Out(command);
    WaitUntil(command + " is done", [&] {
      if (!admin().IsRunning()) {
        Must(admin().Launch());
        *victim = admin().id();
        ++kills;
      }
      const auto workload =
          Call<v1::Workload, v1::GetWorkloadRequest>("name: 'apps/$app/envs/dev'");
      return workload.ok() && workload->settled();
    });
  };

  converge(absl::StrCat("serin deploy shop/dev --image shop:1 --port 80 --replicas 2", kGateway));
  converge("serin deploy --canary --image shop:2 --with shop/dev@gray");
  converge("serin canary retract shop/dev");
  converge("serin deploy --canary --image shop:2 --with shop/dev@gray");
  converge("serin canary ratify shop/dev");

  EXPECT_EQ(kills, 17);
  EXPECT_EQ(TakeWrites().size(), kills);
  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop-v1"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 100}}));
  EXPECT_EQ(History().size(), 2);
  EXPECT_THAT(PoolsSeenBy("shop:1"), ElementsAre("8"));
  EXPECT_THAT(PoolsSeenBy("shop:2"), ElementsAre("16"));
}

TEST_F(WorkloadRecoveryTest, RetractWorksAfterAnyWriteOfACanaryOrItsRatification) {
  ReleaseFirst();
  // Three to start it, and then its growth, the route, the old subset and the old Deployment.
  constexpr int kWritesToStart = 3;
  constexpr int kWritesInAll = 7;
  for (int last = 1; last <= kWritesInAll; ++last) {
    SCOPED_TRACE(absl::StrCat("after write ", last));
    const auto writes = std::make_shared<std::atomic<int>>(0);
    AfterEachWrite([this, writes, last](const ApiCall& /*call*/) {
      const int write = ++*writes;
      if (write == last) {
        EXPECT_THAT(Try<v1::RetractCanaryRequest>("name: 'apps/$app/envs/dev'"), IsOk());
      } else if (write == kWritesToStart && write < last) {
        EXPECT_THAT(Try<v1::RatifyCanaryRequest>("name: 'apps/$app/envs/dev'"), IsOk());
      }
    });

    Out("serin deploy shop/dev --canary --image shop:2");
    WaitUntil("it is stable again",
              [&] { return Workload().state() == v1::Workload::STATE_STABLE; });

    EXPECT_GT(*writes, last);
    EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop"));
    EXPECT_EQ(Object("deployments/shop")["status"]["readyReplicas"], 4);
    EXPECT_EQ(Object("destinationrules/shop")["spec"]["subsets"].size(), 1);
    EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));
  }
}

TEST_F(WorkloadRecoveryTest, AnUnreachableApiServerGivesAClearStateAndLosesNothing) {
  ReleaseFirst();
  const stack::Port closed = Must(stack::Port::Reserve(0));
  WriteKubeconfig("{server: 'https://" + closed.address() + "'}");

  const Outcome waited =
      Attempt("serin deploy shop/dev --canary --image shop:2 --weight 30 --wait --timeout 2s");

  const std::string trouble = "cannot reach the API server at https://" + closed.address();
  EXPECT_EQ(waited.exit_code, 1);
  EXPECT_THAT(waited.err, HasSubstr("The change stays stored"));
  EXPECT_THAT(AwaitStatus("Trouble:"), AllOf(HasSubstr(trouble), HasSubstr("4/4")));
  WaitUntil("that is stored",
            [&] { return Workload().trouble() == v1::Workload::TROUBLE_UNREACHABLE; });
  admin().Kill();
  WriteKubeconfig();
  StartAll();
  AwaitStatus("canary at 30%");
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 70}, {"subset-v1", 30}}));
}

TEST_F(WorkloadRecoveryTest, ARefusingApiServerGivesAClearStateAndLosesNothing) {
  ReleaseFirst();
  Out(R"(kubectl patch role serin --type json -p '[{"op": "replace", "path": "/rules/4/verbs", "value": ["get"]}]')");

  const Outcome refused = Attempt("serin deploy shop/dev --canary --image shop:2 --wait");

  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr(R"(refused to update DestinationRule "shop": HTTP 403)"),
                                 HasSubstr("is forbidden")));
  EXPECT_EQ(Workload().trouble(), v1::Workload::TROUBLE_REFUSED);
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));

  Out("kubectl apply --validate=false --filename " SERIN_SOURCE_DIR "/deploy/kubernetes/rbac.yaml");
  AwaitStatus("canary at 10%");
}

TEST_F(WorkloadRecoveryTest, ATemplateThatTheApiServerRefusesHarmsNothingAndIsReplacedByTheNext) {
  ReleaseFirst();
  TakeWrites();
  WriteFile("typo.yaml", "containers: [{name: web, image: web, readynessProbe: {}}]");

  EXPECT_THAT(Attempt("serin deploy shop/dev -f typo.yaml --wait").err, HasSubstr("unknown field"));
  EXPECT_THAT(TakeWrites(), IsEmpty());

  EXPECT_THAT(Out("serin deploy undo shop/dev --wait"),
              HasSubstr("shop (shop:1) is the stable version"));
}

}  // namespace
}  // namespace serin::test

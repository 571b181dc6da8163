#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "serin/v1/clients.pb.h"
#include "serin/v1/endpoints.pb.h"
#include "tests/e2e/rollouts/fleet.h"
#include "tests/e2e/rollouts/rollout_test.h"

namespace serin::test {

// Adds a fleet, stored gates and verdicts to a test of rollouts that have one health gate at work.
template <typename Base>
class WithHealthGates : public WithRollouts<Base> {
 protected:
  // The parent has pool=8.
  void PreparePool(const std::string& on_branch) const {
    this->PrepareBranch({{"pool", "8"}}, {{"pool", on_branch}});
  }

  // web-1 at 10.0.0.1 and so on, spread over both replicas. They must be the only clients so far.
  void StartFleet(int size) {
    sdk::Options options =
        this->Options({.addresses = {this->replica(0).address(), this->replica(1).address()}});
    for (int i = 1; i <= size; ++i) {
      options.client_id = absl::StrCat("web-", i);
      options.ip = absl::StrCat("10.0.0.", i);
      fleet_.Add(options);
    }
    AwaitWatching(size);
  }

  std::vector<v1::Client> ClientsOf(const std::string& place = "") const {
    const auto page = Must(this->template Call<v1::ListClientsResponse, v1::ListClientsRequest>(
        "parent: '" + this->Name(place) + "' page_size: 1000"));
    return {page.clients().begin(), page.clients().end()};
  }

  // Until the admin service knows of this many that watch, and have what is meant for them.
  void AwaitWatching(int count) const {
    WaitUntil(absl::StrCat(count, " clients are watching"), [&] {
      return std::ranges::count_if(ClientsOf(), [](const v1::Client& client) {
               return client.watching() && client.progress() == v1::Client::PROGRESS_CURRENT;
             }) == count;
    });
  }

  // The endpoint has the app's id, since all tests share endpoints.
  void CreateGateEndpoint(const std::string& url, const std::string& fields = "") const {
    Must(this->template Try<v1::CreateEndpointRequest>(
        absl::StrCat("endpoint_id: '$app' endpoint { url: '", url, "' ", fields, " }")));
  }
  absl::Status TryCreateGate(const std::string& id, const std::string& fields) const {
    return this->template Try<v1::CreateGateRequest>(absl::StrCat(
        "parent: 'apps/$app' gate_id: '", id, "' gate { endpoint: '$app' ", fields, " }"));
  }
  // Stores the gate `smoke`.
  void CreateWebhookGate(const std::string& url) const {
    CreateGateEndpoint(url);
    Must(TryCreateGate("smoke", "kind: KIND_WEBHOOK"));
  }

  // A grayRelease and a healthGate with these fields in YAML, and no promotion.
  std::string StartOneStep(const std::string& release, const std::string& gate) const {
    return this->StartPipeline(absl::StrCat("stages: [{type: grayRelease, ", release,
                                            "}, {type: healthGate, ", gate, "}]"));
  }

  // Waits for the question first.
  void Approve(const std::string& name) const {
    WaitUntil("the approval is taken", [&] {
      return this
          ->template Try<v1::JudgeRolloutRequest>("decision: DECISION_APPROVE name: '" + name + "'")
          .ok();
    });
  }

  // The latest of a gate, unless the watch has failed the rollout.
  static v1::Verdict VerdictOf(const v1::Rollout& rollout) {
    v1::Verdict verdict;
    for (const v1::Rollout::Stage& stage : rollout.stages()) {
      if (stage.has_verdict()) verdict = stage.verdict();
    }
    return rollout.watch().outcome() == v1::Verdict::OUTCOME_FAILED ? rollout.watch() : verdict;
  }

  // The rollout must not end first.
  template <typename Condition>
  v1::Verdict AwaitVerdict(const std::string& name, const Condition& condition) const {
    const v1::Rollout rollout = this->AwaitRollout(
        name, "the verdict is as expected",
        [&](const v1::Rollout& one) { return one.has_end_time() || condition(VerdictOf(one)); });
    if (rollout.has_end_time()) throw std::runtime_error("it ended: " + rollout.DebugString());
    return VerdictOf(rollout);
  }
  v1::Verdict AwaitHold(const std::string& name, const std::string& why) const {
    return AwaitVerdict(name, [&why](const v1::Verdict& verdict) {
      return verdict.outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE &&
             absl::StrContains(verdict.message(), why);
    });
  }

  // Both return the last verdict.
  v1::Verdict AwaitPass(const std::string& name) const {
    const v1::Rollout rollout = this->AwaitEnd(name);
    EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED) << rollout.DebugString();
    EXPECT_EQ(VerdictOf(rollout).outcome(), v1::Verdict::OUTCOME_PASSED);
    return VerdictOf(rollout);
  }
  // Also expects the branch to be kept without rules, and the parent to be as it was.
  v1::Verdict AwaitRollback(const std::string& name, const std::string& why) const {
    const v1::Rollout rollout = this->AwaitEnd(name);
    EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_TERMINAL) << rollout.DebugString();
    EXPECT_THAT(rollout.message(), ::testing::HasSubstr(why));
    EXPECT_EQ(VerdictOf(rollout).outcome(), v1::Verdict::OUTCOME_FAILED);
    const v1::Branch branch = BranchNow();
    EXPECT_EQ(branch.state(), v1::Branch::STATE_ACTIVE);
    EXPECT_EQ(branch.rules_size(), 0);
    EXPECT_EQ(this->Resolved().at("pool"), "8");
    return VerdictOf(rollout);
  }

  v1::Branch BranchNow() const {
    return Must(this->template Call<v1::Branch, v1::GetBranchRequest>("name: '" +
                                                                      this->Name("@gray") + "'"));
  }

  void TearDown() override {
    fleet_.Clear();
    WithRollouts<Base>::TearDown();
  }

  SdkFleet fleet_;
};

using HealthGateTest = WithHealthGates<StackTest>;

}  // namespace serin::test

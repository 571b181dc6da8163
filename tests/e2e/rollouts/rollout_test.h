#pragma once

#include <string>
#include <vector>

#include "absl/strings/escaping.h"

#include "serin/v1/rollouts.pb.h"
#include "tests/e2e/clients/sdk_support.h"

namespace serin::test {

// Adds rollouts, and SDK clients, to StackTest or PrivateStackTest.
template <typename Base>
class WithRollouts : public WithSdk<Base> {
 protected:
  // Publishes `good`, and `change` on a gray branch that has no rules yet.
  void PrepareBranch(const Values& good, const Values& change) const {
    this->Release(good);
    this->CreateBranch();
    this->Release(change, "@gray");
  }

  // `fields` are a StartRolloutRequest's: "steps { percents: [10, 100] bake { seconds: 1 } }".
  absl::StatusOr<v1::Rollout> TryStart(const std::string& fields,
                                       const std::string& place = "@gray") const {
    return this->template Call<v1::Rollout, v1::StartRolloutRequest>(
        "target: '" + this->Name(place) + "' " + fields);
  }
  // Both return the rollout's name.
  std::string StartSteps(const std::string& steps) const {
    return Must(TryStart("steps { " + steps + " }")).name();
  }
  std::string StartPipeline(const std::string& yaml, const std::string& place = "@gray") const {
    return Must(TryStart(Source(yaml), place)).name();
  }
  static std::string Source(const std::string& yaml) {
    return "source { text: '" + absl::CEscape(yaml) + "' }";
  }

  // Both wait through an outage of the admin service.
  template <typename Condition>
  v1::Rollout AwaitRollout(const std::string& name, const std::string& what,
                           const Condition& condition) const {
    absl::StatusOr<v1::Rollout> rollout;
    WaitUntil(what, [&] {
      rollout = this->template Call<v1::Rollout, v1::GetRolloutRequest>("name: '" + name + "'");
      return rollout.ok() && condition(*rollout);
    });
    return Must(rollout);
  }
  v1::Rollout AwaitEnd(const std::string& name) const {
    return AwaitRollout(name, name + " ends",
                        [](const v1::Rollout& rollout) { return rollout.has_end_time(); });
  }

  std::vector<v1::RolloutEvent> EventsOf(const std::string& name) const {
    const auto page =
        Must(this->template Call<v1::ListRolloutEventsResponse, v1::ListRolloutEventsRequest>(
            "parent: '" + name + "' page_size: 1000"));
    return {page.events().begin(), page.events().end()};
  }
};

using RolloutTest = WithRollouts<StackTest>;

}  // namespace serin::test

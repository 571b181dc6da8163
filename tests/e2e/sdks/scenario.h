#pragma once

#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/rollouts/gate_test.h"
#include "tests/e2e/sdks/driver.h"

namespace serin::test {

// The latest value of each signal that a verdict has for the clients with the change.
inline std::map<v1::Signal, double> MeasuredOnBranch(const v1::Verdict& verdict) {
  std::map<v1::Signal, double> measured;
  for (const v1::Verdict::Point& point : verdict.series()) {
    for (const v1::Verdict::Comparison& value : point.values()) {
      if (value.has_on_branch()) measured[value.signal()] = value.on_branch();
    }
  }
  return measured;
}

// Adds clients that are processes of their own, configured by SERIN_* variables.
template <typename Base>
class WithClientProcesses : public CommandLineTest<WithHealthGates<Base>> {
 protected:
  // Adds this test's app, first replica and cache, once the running replicas have every write.
  RunOptions With(stack::Variables variables = {}) const {
    if (this->replica(0).IsRunning() && this->replica(1).IsRunning()) this->AwaitReplicas();
    variables.insert({{"SERIN_APP", this->app()},
                      {"SERIN_CONFIG", this->replica().address()},
                      {"SERIN_CACHE_DIR", this->scratch() / "cache"},
                      {"SERIN_LOAD_TIMEOUT", "60s"},
                      {"SERIN_TRAFFIC_INTERVAL", "1s"}});
    return {.environment = std::move(variables), .directory = this->scratch()};
  }

  void ReleaseFile(const std::string& ns, const std::string& text) const {
    this->Import(text, "dev/default/" + ns);
    this->Publish("dev/default/" + ns);
  }

  std::string NewAccessKey() const {
    return std::string(absl::StripAsciiWhitespace(this->Out("serin key create shop/dev")));
  }
};

// A scenario, which runs once for each SDK.
template <typename Base>
class Scenario : public WithClientProcesses<Base>, public ::testing::WithParamInterface<Sdk> {
 protected:
  Driver Open(stack::Variables variables = {}) const {
    return {GetParam(), this->With(std::move(variables))};
  }
};

#define SERIN_FOR_EACH_SDK(suite)                                                       \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values(Sdk::kCpp, Sdk::kJava, Sdk::kGo), \
                           [](const auto& test) { return NameOf(test.param); })

}  // namespace serin::test

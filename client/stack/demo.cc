#include "client/stack/demo.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "client/cpp/settings.h"
#include "client/stack/demo_client_group.h"
#include "client/stack/demo_pods.h"
#include "client/stack/stack.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/process.h"
#include "common/base/process/waiting.h"
#include "common/model/api/time.h"
#include "common/net/rpc/channel.h"
#include "serin/v1/metrics.pb.h"
#include "serin/v1/releases.pb.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::stack {
namespace {

constexpr const char* kDemoKey = "timeout";
// The clients want a bare number.
constexpr const char* kDemoBadValue = "5s";
constexpr const char* kDemoFile = R"(# The shop's checkout service.
server.port = 8443
db.url = jdbc:postgresql://db.example.com/shop
db.pool: 8

# Seconds to wait for the payment provider.
timeout=30
payment.methods = card, \
                  invoice
greeting = Gr\u00fc\u00df Gott
)";

DemoClientGroup::Expectation EveryoneHolds(const char* value) {
  return [value](const sdk::Options&) { return std::string(value); };
}

DemoClientGroup::Expectation CanariesHold(const char* value, DemoClientGroup::Expectation others) {
  return [value, others = std::move(others)](const sdk::Options& client) {
    return client.labels.empty() ? others(client) : std::string(value);
  };
}

// Fails unless the rollout was rolled back at its first step, over a client's rejection.
absl::StatusOr<DemoClientGroup::FailedRollout> FailedRolloutOf(const v1::Rollout& rollout) {
  const absl::Duration took =
      rpc::FromProto(rollout.end_time()) - rpc::FromProto(rollout.start_time());
  DemoClientGroup::FailedRollout failed{
      .value = kDemoBadValue,
      .outcome = absl::StrCat("It rolled itself back in ", absl::ToInt64Milliseconds(took),
                              " ms: ", rollout.message())};
  const auto gate = std::ranges::find_if(rollout.stages(), &v1::Rollout::Stage::has_verdict);
  if (gate != rollout.stages().end()) {
    for (const v1::Verdict::Suspect& suspect : gate->verdict().suspects()) {
      if (suspect.trouble() != v1::Verdict::Suspect::TROUBLE_REJECTED) continue;
      failed.rejected_by.insert(suspect.client().id());
    }
  }
  if (rollout.status() == v1::Rollout::STATUS_TERMINAL && !failed.rejected_by.empty()) {
    return failed;
  }
  return absl::InternalError(absl::StrCat(
      "no rejection stopped the rollout of a bad value at its first step; it ended as ",
      v1::Rollout::Status_Name(rollout.status()), ": ", rollout.message()));
}

// What an operator types, and what the clients must hold after each step.
class DemoScenario {
 public:
  // The commands run in `directory`.
  DemoScenario(Stack& stack, const std::filesystem::path& serin,
               const std::filesystem::path& directory, bool json)
      : serin_{.arguments = {serin},
               .environment = {{"SERIN_PORTAL", stack.portal().address()},
                               {"SERIN_TOKEN", stack.token()}},
               .working_directory = directory},
        portal_(stack.ConnectAsAdministrator()),
        addresses_{stack.config(0).address(), stack.config(1).address()},
        json_(json),
        clients_(addresses_, "shop", kDemoKey, json) {}

  absl::Status Play() {
    RETURN_IF_ERROR(
        files::WritePrivateFile(serin_.working_directory / "application.properties", kDemoFile));
    RETURN_IF_ERROR(Step("Import a file and publish it",
                         {"serin app create shop", "serin import shop/dev application.properties",
                          "serin publish shop/dev"},
                         EveryoneHolds("30")));
    RETURN_IF_ERROR(Step("Try a shorter timeout on the two clients labelled canary",
                         GiveToCanaries("10"), CanariesHold("10", EveryoneHolds("30"))));
    RETURN_IF_ERROR(Step("Widen it to about half of the rest",
                         {"serin branch rules shop/dev@gray --label canary --percent 50"},
                         CanariesHold("10", std::bind_front(&DemoScenario::Resolve, this))));
    RETURN_IF_ERROR(Step("Promote it to everyone", {"serin branch promote shop/dev@gray"},
                         EveryoneHolds("10")));
    RETURN_IF_ERROR(Step("Go too far, on the canaries only", GiveToCanaries("1"),
                         CanariesHold("1", EveryoneHolds("10"))));
    RETURN_IF_ERROR(
        Step("Abandon that branch", {"serin branch abandon shop/dev@gray"}, EveryoneHolds("10")));
    RETURN_IF_ERROR(Step("Skip the branch, and publish a mistake to all",
                         {"serin set shop/dev timeout=0", "serin publish shop/dev"},
                         EveryoneHolds("0")));
    RETURN_IF_ERROR(Step("Roll it back", {"serin rollback shop/dev"}, EveryoneHolds("10")));
    RETURN_IF_ERROR(RollOutAMistake());
    return RollOutAHiddenMistake();
  }

 private:
  using Commands = std::vector<std::string>;

  static Commands GiveToCanaries(const std::string& value) {
    return {"serin branch create shop/dev", "serin branch rules shop/dev@gray --label canary",
            "serin set shop/dev@gray timeout=" + value, "serin publish shop/dev@gray"};
  }

  absl::Status Type(const Commands& commands) const {
    for (const std::string& command : commands) {
      RETURN_IF_ERROR(CheckNotStopped());
      ProcessSpec process = serin_;
      process.arguments = absl::StrSplit(command, ' ');
      process.arguments.front() = serin_.arguments.front();
      RETURN_IF_ERROR(RunToEnd(process).status());
    }
    return absl::OkStatus();
  }

  absl::Status Step(absl::string_view title, const Commands& commands,
                    const DemoClientGroup::Expectation& expected) {
    RETURN_IF_ERROR(Type(commands));
    return clients_.Confirm(title, commands, expected);
  }

  absl::Status RollOutAMistake() {
    const Commands commands{"serin branch create shop/dev",
                            absl::StrCat("serin set shop/dev@gray timeout=", kDemoBadValue),
                            "serin publish shop/dev@gray",
                            "serin rollout start shop/dev@gray --steps 10,50 --bake 5m --wait"};
    // The last fails, as its rollout should. How that ended is checked next.
    const absl::Status typed = Type(commands);
    v1::GetRolloutRequest request;
    request.set_name("apps/shop/envs/dev/rollouts/1");
    const auto rollout = portal_.Call<v1::Rollout>(request);
    if (!rollout.ok()) return typed.ok() ? rollout.status() : typed;
    ASSIGN_OR_RETURN(const DemoClientGroup::FailedRollout failed, FailedRolloutOf(*rollout));
    return clients_.ConfirmRollback("Leave the next mistake to a rollout, and touch nothing",
                                    commands, failed);
  }

  absl::Status AwaitReportingPods() const {
    v1::FindSeriesRequest request;
    request.set_parent("apps/checkout/envs/dev");
    const auto most_report = [&] {
      const auto found = portal_.Call<v1::FindSeriesResponse>(request);
      return StopRequested() || (found.ok() && !found->apps().empty() &&
                                 2 * found->apps(0).reporting() > DemoPods::kCount);
    };
    return WaitUntil(most_report, absl::Seconds(30))
               ? CheckNotStopped()
               : absl::InternalError("the pods do not report their requests");
  }

  absl::Status RollOutAHiddenMistake() {
    RETURN_IF_ERROR(Type({"serin app create checkout", "serin set checkout/dev pool=8",
                          "serin publish checkout/dev"}));
    const DemoPods pods(addresses_, "checkout");
    RETURN_IF_ERROR(AwaitReportingPods());
    const Commands commands{"serin set checkout/dev pool=1",
                            "serin publish checkout/dev --gradual --wait"};
    const absl::Status typed = Type(commands);
    RETURN_IF_ERROR(CheckNotStopped());
    v1::GetRolloutRequest request;
    request.set_name("apps/checkout/envs/dev/rollouts/1");
    const auto rollout = portal_.Call<v1::Rollout>(request);
    if (!rollout.ok()) return typed.ok() ? rollout.status() : typed;
    const bool is_back = WaitUntil([&pods] { return pods.still_hurt() == 0; }, absl::Seconds(30));
    if (rollout->status() != v1::Rollout::STATUS_TERMINAL || !is_back) {
      return absl::InternalError("the change that raises errors was not taken back: " +
                                 rollout->message());
    }
    ShowHiddenMistake(commands, *rollout, pods);
    return absl::OkStatus();
  }

  void ShowHiddenMistake(const Commands& commands, const v1::Rollout& rollout,
                         const DemoPods& pods) const {
    const int step = clients_.steps() + 1;
    const std::string title =
        "Publish a value that passes every validator but raises errors, during a rolling deploy";
    const absl::Duration took =
        rpc::FromProto(rollout.end_time()) - rpc::FromProto(rollout.start_time());
    const std::string outcome = absl::StrCat("It rolled itself back in ",
                                             absl::ToInt64Seconds(took), " s: ", rollout.message());
    if (json_) {
      std::cout << nlohmann::ordered_json{{"step", step},
                                          {"title", title},
                                          {"commands", commands},
                                          {"key", "pool"},
                                          {"holders", nlohmann::json::object()},
                                          {"reached", pods.hurt()},
                                          {"replaced", pods.replaced()},
                                          {"outcome", outcome}}
                << "\n"
                << std::flush;
      return;
    }
    std::cout << step << ". " << title << "\n";
    for (const std::string& command : commands) std::cout << "   $ " << command << "\n";
    std::cout << "   pool=1 reached " << pods.hurt() << " of " << DemoPods::kCount
              << " pods, while " << pods.replaced() << " were replaced\n   " << outcome << "\n\n"
              << std::flush;
  }

  // Who falls within a percentage depends on the branch's salt, so the portal has to say.
  absl::StatusOr<std::string> Resolve(const sdk::Options& client) const {
    v1::ResolveRequest request;
    request.set_name("apps/shop/envs/dev/clusters/default/namespaces/application");
    request.set_client_id(client.client_id);
    ASSIGN_OR_RETURN(const auto response, portal_.Call<v1::ResolveResponse>(request));
    for (const v1::ResolveResponse::Entry& entry : response.entries()) {
      if (entry.key() == kDemoKey) return entry.value();
    }
    return absl::InternalError(absl::StrCat(client.client_id, " is served no ", kDemoKey));
  }

  const ProcessSpec serin_;
  rpc::Channel portal_;
  const std::vector<std::string> addresses_;
  const bool json_;
  DemoClientGroup clients_;
};

}  // namespace

absl::Status PlayDemo(bool json) {
  std::cerr << "Starting a throw-away Serin, with two config replicas and 20 live clients.\n"
               "Each column of marks below is one client.\n\n";
  // The SDK would take the user's own settings for the demo's.
  for (const auto& [name, value] : sdk::ProcessVariables()) {
    if (name.starts_with("SERIN_") || name == kDemoKey) unsetenv(name.c_str());
  }
  ASSIGN_OR_RETURN(const files::TemporaryDirectory directory,
                   files::TemporaryDirectory::Make("serin-demo"));
  ASSIGN_OR_RETURN(const std::unique_ptr<Stack> stack,
                   Stack::Prepare(directory.path(), {.configs = {{"dev"}, {"dev"}}}));
  RETURN_IF_ERROR(stack->Start());
  ASSIGN_OR_RETURN(const std::filesystem::path programs, files::ProgramDirectory());
  RETURN_IF_ERROR(DemoScenario(*stack, programs / "serin", directory.path(), json).Play());
  std::cerr << "Every step held, and no client saw a value that was not meant for it.\n";
  return absl::OkStatus();
}

}  // namespace serin::stack

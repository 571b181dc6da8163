#include "client/stack/demo.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

#include "client/stack/demo_client_group.h"
#include "client/stack/stack.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"
#include "common/model/api/time.h"
#include "common/net/rpc/channel.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/drafts.pb.h"
#include "serin/v1/releases.pb.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::stack {
namespace {

constexpr const char* kDemoApp = "shop";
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

// A namespace or branch, as the API and as the command line name it.
struct DemoTarget {
  const char* name;
  const char* shorthand;
};

constexpr DemoTarget kDemoMain{"apps/shop/envs/dev/clusters/default/namespaces/application",
                               "shop/dev"};
constexpr DemoTarget kDemoBranch{
    "apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray", "shop/dev@gray"};

DemoClientGroup::Expectation EveryoneHolds(const char* value) {
  return [value](const client::v1::Client&) { return std::string(value); };
}

DemoClientGroup::Expectation CanariesHold(const char* value, DemoClientGroup::Expectation others) {
  return [value, others = std::move(others)](const client::v1::Client& client) {
    return client.labels().empty() ? others(client) : std::string(value);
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

// What an operator does at the portal, and what the clients must hold after each step.
class DemoScenario {
 public:
  DemoScenario(Stack& stack, bool json)
      : portal_(stack.ConnectAsAdministrator()),
        clients_({stack.config(0).address(), stack.config(1).address()}, kDemoApp, kDemoKey, json) {
  }

  absl::Status Play() {
    RETURN_IF_ERROR(CreateAppFromFile());
    RETURN_IF_ERROR(Publish(kDemoMain));
    RETURN_IF_ERROR(Confirm("Import a file and publish it", EveryoneHolds("30")));

    RETURN_IF_ERROR(GiveToCanaries("10"));
    RETURN_IF_ERROR(Confirm("Try a shorter timeout on the two clients labelled canary",
                            CanariesHold("10", EveryoneHolds("30"))));

    RETURN_IF_ERROR(PickCanariesAnd(/*percent=*/50));
    RETURN_IF_ERROR(Confirm("Widen it to about half of the rest",
                            CanariesHold("10", std::bind_front(&DemoScenario::Resolve, this))));

    RETURN_IF_ERROR(Promote());
    RETURN_IF_ERROR(Confirm("Promote it to everyone", EveryoneHolds("10")));

    RETURN_IF_ERROR(GiveToCanaries("1"));
    RETURN_IF_ERROR(
        Confirm("Go too far, on the canaries only", CanariesHold("1", EveryoneHolds("10"))));

    RETURN_IF_ERROR(Abandon());
    RETURN_IF_ERROR(Confirm("Abandon that branch", EveryoneHolds("10")));

    RETURN_IF_ERROR(SetAndPublish(kDemoMain, "0"));
    RETURN_IF_ERROR(Confirm("Skip the branch, and publish a mistake to all", EveryoneHolds("0")));

    RETURN_IF_ERROR(Rollback());
    RETURN_IF_ERROR(Confirm("Roll it back", EveryoneHolds("10")));

    RETURN_IF_ERROR(CreateBranch());
    RETURN_IF_ERROR(SetAndPublish(kDemoBranch, kDemoBadValue));
    ASSIGN_OR_RETURN(const v1::Rollout rollout, RollOut());
    ASSIGN_OR_RETURN(const DemoClientGroup::FailedRollout failed, FailedRolloutOf(rollout));
    return clients_.ConfirmRollback("Leave the next mistake to a rollout, and touch nothing",
                                    commands_, failed);
  }

 private:
  absl::Status Confirm(absl::string_view step, const DemoClientGroup::Expectation& expected) {
    return clients_.Confirm(step, std::exchange(commands_, {}), expected);
  }

  // Calls the portal, and notes the command line that does the same.
  template <typename Response, typename... Words>
  absl::Status Do(const rpc::Message& request, const Words&... command) {
    commands_.push_back(absl::StrCat("serin ", command...));
    return portal_.Call<Response>(request).status();
  }

  absl::Status CreateAppFromFile() {
    v1::CreateAppRequest create;
    create.set_app_id(kDemoApp);
    RETURN_IF_ERROR(Do<v1::App>(create, "app create ", kDemoApp));
    v1::ImportDraftRequest file;
    file.set_name(kDemoMain.name);
    file.set_text(kDemoFile);
    return Do<v1::DraftUpdate>(file, "import ", kDemoMain.shorthand, " application.properties");
  }

  absl::Status Publish(DemoTarget target) {
    v1::PublishRequest request;
    request.set_name(target.name);
    return Do<v1::ReleaseOutcome>(request, "publish ", target.shorthand);
  }

  absl::Status SetAndPublish(DemoTarget target, const char* value) {
    v1::EditDraftRequest request;
    request.set_name(target.name);
    v1::Edit::Set& set = *request.add_edits()->mutable_set();
    set.set_key(kDemoKey);
    set.set_value(value);
    RETURN_IF_ERROR(
        Do<v1::DraftUpdate>(request, "set ", target.shorthand, " ", kDemoKey, "=", value));
    return Publish(target);
  }

  absl::Status CreateBranch() {
    v1::CreateBranchRequest request;
    request.set_parent(kDemoMain.name);
    return Do<v1::Branch>(request, "branch create ", kDemoMain.shorthand);
  }

  absl::Status GiveToCanaries(const char* value) {
    RETURN_IF_ERROR(CreateBranch());
    RETURN_IF_ERROR(PickCanariesAnd(/*percent=*/0));
    return SetAndPublish(kDemoBranch, value);
  }

  absl::Status PickCanariesAnd(int percent) {
    v1::SetBranchRulesRequest request;
    request.set_name(kDemoBranch.name);
    v1::Rule& rule = *request.add_rules();
    rule.add_labels(DemoClientGroup::kLabel);
    rule.set_percent(percent);
    return Do<v1::Branch>(request, "branch rules ", kDemoBranch.shorthand, " --label ",
                          DemoClientGroup::kLabel,
                          percent == 0 ? "" : absl::StrCat(" --percent ", percent));
  }

  absl::Status Promote() {
    v1::PromoteBranchRequest request;
    request.set_name(kDemoBranch.name);
    return Do<v1::ReleaseOutcome>(request, "branch promote ", kDemoBranch.shorthand);
  }

  absl::Status Abandon() {
    v1::AbandonBranchRequest request;
    request.set_name(kDemoBranch.name);
    return Do<v1::Branch>(request, "branch abandon ", kDemoBranch.shorthand);
  }

  absl::Status Rollback() {
    v1::RollbackRequest request;
    request.set_name(kDemoMain.name);
    return Do<v1::ReleaseOutcome>(request, "rollback ", kDemoMain.shorthand);
  }

  // Returns the rollout once it has ended.
  absl::StatusOr<v1::Rollout> RollOut() {
    v1::StartRolloutRequest start;
    start.set_target(kDemoBranch.name);
    for (const double percent : {10, 50, 100}) start.mutable_steps()->add_percents(percent);
    *start.mutable_steps()->mutable_bake() = rpc::ToProto(absl::Minutes(5));
    commands_.push_back(absl::StrCat("serin rollout start ", kDemoBranch.shorthand,
                                     " --steps 10,50,100 --bake 5m --wait"));
    absl::StatusOr<v1::Rollout> rollout = portal_.Call<v1::Rollout>(start);
    RETURN_IF_ERROR(rollout.status());
    v1::GetRolloutRequest get;
    get.set_name(rollout->name());
    const auto settled = [&] {
      rollout = portal_.Call<v1::Rollout>(get);
      return !rollout.ok() || rollout->has_end_time() || StopRequested();
    };
    if (!WaitUntil(settled, absl::Seconds(30))) {
      return absl::DeadlineExceededError("the rollout of a bad value did not end");
    }
    RETURN_IF_ERROR(CheckNotStopped());
    return rollout;
  }

  // Who falls within a percentage depends on the branch's salt, so the portal has to say.
  absl::StatusOr<std::string> Resolve(const client::v1::Client& client) const {
    v1::ResolveRequest request;
    request.set_name(kDemoMain.name);
    request.set_client_id(client.id());
    ASSIGN_OR_RETURN(const auto response, portal_.Call<v1::ResolveResponse>(request));
    for (const v1::ResolveResponse::Entry& entry : response.entries()) {
      if (entry.key() == kDemoKey) return entry.value();
    }
    return absl::InternalError(absl::StrCat(client.id(), " is served no ", kDemoKey));
  }

  rpc::Channel portal_;
  DemoClientGroup clients_;
  // Since the last step.
  std::vector<std::string> commands_;
};

}  // namespace

absl::Status PlayDemo(bool json) {
  std::cerr << "Starting a throw-away Serin, with two config replicas and 20 live clients.\n"
               "Each column of marks below is one client.\n\n";
  ASSIGN_OR_RETURN(const files::TemporaryDirectory directory,
                   files::TemporaryDirectory::Make("serin-demo"));
  ASSIGN_OR_RETURN(const std::unique_ptr<Stack> stack,
                   Stack::Prepare(directory.path(), {.configs = {{"dev"}, {"dev"}}}));
  RETURN_IF_ERROR(stack->Start());
  RETURN_IF_ERROR(DemoScenario(*stack, json).Play());
  std::cerr << "Every step held, and no client saw a value that was not meant for it.\n";
  return absl::OkStatus();
}

}  // namespace serin::stack

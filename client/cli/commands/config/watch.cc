#include <utility>

#include "absl/random/random.h"
#include "absl/time/clock.h"
#include "grpcpp/channel.h"
#include "nlohmann/json.hpp"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/config/watched_view.h"
#include "client/cli/commands/config_address.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/connection.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/model/address.h"
#include "common/net/rpc/status.h"
#include "serin/client/v1/config.grpc.pb.h"

namespace serin::cli {
namespace {

// Prints one namespace's views, across as many streams as it takes.
class Watcher {
 public:
  Watcher(std::string address, std::string access_key, ResourceName target, Invocation& run)
      : address_(std::move(address)),
        access_key_(std::move(access_key)),
        target_(std::move(target)),
        run_(run) {}

  // Returns only on an error that reconnecting would not fix. Gives up soon on a service that has
  // never answered, since its address is probably wrong.
  absl::Status Run() {
    constexpr int kFirstTries = 4;
    absl::BitGen random;
    for (int tries = 1;; ++tries) {
      absl::Status end = FollowStream();
      if (!IsRetryable(end)) return end;
      if (!started_ && tries == kFirstTries) {
        // Only a service that was reached gives a reason.
        if (!ReasonOf(end).empty()) return Prefixed(address_, end);
        return Prefixed(absl::StrCat("cannot reach the config service at ", address_,
                                     "; check that it is running, or pass --config HOST:PORT"),
                        end);
      }
      if (std::exchange(connected_, false)) run_.Note("Lost ", address_, "; reconnecting.");
      absl::SleepFor(absl::Milliseconds(absl::Uniform(random, 250, 750)));
    }
  }

 private:
  static bool IsRetryable(const absl::Status& end) {
    return end.ok() || absl::IsUnavailable(end) || absl::IsCancelled(end);
  }

  client::v1::WatchRequest Subscription() const {
    const Arguments& args = run_.args();
    client::v1::WatchRequest request;
    client::v1::Subscribe& subscribe = *request.mutable_subscribe();
    subscribe.set_revision(revision_);
    client::v1::Subscribe::Namespace& ns = *subscribe.add_namespaces();
    ns.set_name(target_.ns.str());
    ns.set_view_id(view_.id);
    client::v1::Client& client = *subscribe.mutable_client();
    client.set_observer(true);
    client.set_app(target_.app.str());
    client.set_environment(target_.env.str());
    client.set_cluster(target_.cluster.str());
    client.set_data_center(args.Text("--data-center"));
    client.set_id(args.Text("--client-id"));
    client.set_ip(args.Text("--ip"));
    for (const std::string& label : args.All("--label")) client.add_labels(label);
    return request;
  }

  absl::Status FollowStream() {
    grpc::ClientContext context;
    if (!access_key_.empty()) context.AddMetadata("authorization", "Bearer " + access_key_);
    // A new channel reads the authorities again.
    client::v1::ConfigService::Stub service(rpc::OpenChannel(address_, ClientTls()));
    const auto stream = service.Watch(&context);
    stream->Write(Subscription());  // A failure shows in Finish.
    absl::Status status;
    for (client::v1::WatchResponse response; status.ok() && stream->Read(&response);) {
      status = Take(response);
    }
    if (!status.ok()) context.TryCancel();
    status.Update(rpc::FromGrpc(stream->Finish()));
    return status;
  }

  absl::Status Take(const client::v1::WatchResponse& response) {
    if (started_ && !connected_) run_.Note("Reconnected.");
    connected_ = true;
    revision_ = response.revision();
    const std::string held = view_.id;
    std::vector<ValueChange> changes;
    if (!response.updates().empty()) {
      ASSIGN_OR_RETURN(changes, view_.Apply(response.updates(0).view()));
    }
    if (started_ && view_.id == held) return absl::OkStatus();
    if (run_.json()) {
      PrintJson(changes);
    } else {
      PrintText(changes);
    }
    started_ = true;
    return run_.out().Flush();
  }

  void PrintJson(const std::vector<ValueChange>& changes) {
    nlohmann::json listed = nlohmann::json::array();
    for (const auto& [key, before, after] : changes) {
      listed.push_back({{"key", key}});
      if (before.has_value()) listed.back()["oldValue"] = *before;
      if (after.has_value()) listed.back()["newValue"] = *after;
    }
    // The revision is a string, like every 64-bit number in the API's JSON.
    run_.ReportJson(nlohmann::json{
        {"revision", absl::StrCat(revision_)},
        {"viewId", view_.id},
        {"releases", view_.releases},
        {"values", view_.values},
        {"changes",
         listed}}.dump());
  }

  void PrintText(const std::vector<ValueChange>& changes) {
    run_.Note(absl::FormatTime("%H:%M:%SZ ", absl::Now(), absl::UTCTimeZone()),
              view_.id.empty() ? "nothing is published for " + ShortTarget(target_)
                               : DisplayNames(view_.releases, " + "));
    const Format format = FormatOf(target_.ns.str());
    if (started_) {
      run_.out().Print(AsDiff(format, changes));
      return;
    }
    const std::string file = AsFile(format, {view_.values.begin(), view_.values.end()});
    run_.out().Write(file.empty() || file.back() == '\n' ? file : file + "\n");
  }

  std::string address_;
  std::string access_key_;
  ResourceName target_;
  Invocation& run_;
  WatchedView view_;
  int64_t revision_ = 0;
  bool started_ = false;
  bool connected_ = false;
};

absl::Status WatchValues(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, ClientTargetOf(run.args()));
  ASSIGN_OR_RETURN(const std::string address, ConfigAddressOf(target.env, run));
  RETURN_IF_ERROR(CheckConfigAddress(address));
  ASSIGN_OR_RETURN(const std::string access_key, AccessKeyOf(run.args()));
  // With --config there may be no portal to ask.
  if (!run.args().Has("--config")) {
    ASSIGN_OR_RETURN(const Portal portal, run.Connect());
    WarnIfClusterIsUnknown(portal, target, run);
  }
  if (UsesTls(address)) RETURN_IF_ERROR(CheckClientTls());
  return Watcher(address, access_key, target, run).Run();
}

}  // namespace

Command WatchCommand() {
  return {
      .name = "watch",
      .summary = "Print what a client is served, then each change, until Ctrl-C",
      .details =
          "Connects to the environment's config service as a client does, but is not counted as\n"
          "one. It reconnects and resumes by itself. With --json, prints one object a line.",
      .examples = {"serin watch shop/dev", "serin watch shop/dev --label canary --json"},
      .parameters = WithClientOptions(
          {Positional("TARGET", "APP/ENV[/CLUSTER[/NAMESPACE]]"),
           Option("--config", "HOST:PORT", "The config service; by default the environment's"),
           AccessKeyOption()}),
      .run = WatchValues};
}

}  // namespace serin::cli

#include "tests/e2e/workloads/kubelet.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/time/clock.h"

namespace serin::test {
namespace {

constexpr absl::Duration kSyncPeriod = absl::Milliseconds(50);

const kube::Json& ContainerOf(const kube::Json& pod) {
  return kube::ListAt(pod, "spec.containers").at(0);
}

kube::Json StatusFor(const kube::Json& pod, const Kubelet::Conduct& conduct) {
  const std::string image = kube::TextAt(ContainerOf(pod), "image");
  const bool pulled = !absl::StrContains(image, "broken");
  const bool ready = pulled && conduct.ready;
  const kube::Json backing_off{{"reason", "ImagePullBackOff"},
                               {"message", "Back-off pulling image " + image}};
  const kube::Json container{{"name", ContainerOf(pod)["name"]},
                             {"image", image},
                             {"ready", ready},
                             {"restartCount", conduct.restarts},
                             {"state", pulled ? kube::Json{{"running", kube::Json::object()}}
                                              : kube::Json{{"waiting", backing_off}}}};
  return {{"phase", pulled ? "Running" : "Pending"},
          {"conditions", {{{"type", "Ready"}, {"status", ready ? "True" : "False"}}}},
          {"containerStatuses", {container}}};
}

}  // namespace

Kubelet::Kubelet(ControlPlane& plane, const std::string& ns, sdk::Options options)
    : plane_(plane),
      pods_path_("/api/v1/namespaces/" + ns + "/pods"),
      options_(std::move(options)),
      thread_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); absl::SleepFor(kSyncPeriod)) Round();
      }) {}

void Kubelet::Set(const std::string& image, Conduct conduct) {
  const std::scoped_lock lock(mutex_);
  conduct_[image] = conduct;
}

std::set<std::string> Kubelet::PoolsSeenBy(const std::string& image) {
  const std::scoped_lock lock(mutex_);
  return pools_seen_[image];
}

void Kubelet::Round() {
  const kube::Json pods = plane_.Call("GET", pods_path_);
  for (const kube::Json& pod : kube::ListAt(pods, "items")) Run(pod);
}

void Kubelet::Run(const kube::Json& pod) {
  const std::string name = kube::NameOf(pod);
  const std::string path = pods_path_ + "/" + name;
  const std::string image = kube::TextAt(ContainerOf(pod), "image");
  const Conduct conduct = [&] {
    const std::scoped_lock lock(mutex_);
    return conduct_[image];
  }();
  if (kube::IsTerminating(pod)) {
    if (!conduct.stops) return;
    clients_.erase(name);
    plane_.Call("DELETE", path + "?gracePeriodSeconds=0");
    return;
  }
  // A pod on a node is deleted only once its kubelet says so.
  if (kube::TextAt(pod, "spec.nodeName").empty() &&
      plane_
          .Call("POST", path + "/binding",
                {{"metadata", {{"name", name}}}, {"target", {{"name", "node"}}}})
          .is_null()) {
    return;
  }
  const kube::Json status = StatusFor(pod, conduct);
  if (status["phase"] == "Running" && conduct.fetches && !clients_.contains(name) &&
      absl::StartsWith(image, options_.app)) {
    StartClient(pod, image);
  }
  if (statuses_[name] != status &&
      !plane_.Call("PATCH", path + "/status", {{"status", status}}).is_null()) {
    statuses_[name] = status;
  }
}

void Kubelet::StartClient(const kube::Json& pod, const std::string& image) {
  sdk::Options options = options_;
  options.client_id = kube::NameOf(pod);
  const std::string label =
      kube::TextAt(kube::ItemWith(ContainerOf(pod), "env", "name", "SERIN_LABEL"), "value");
  if (!label.empty()) options.labels = {label};
  options.cache = false;
  options.load_timeout = std::chrono::milliseconds(1);
  options.logger = [](sdk::LogLevel, std::string_view) {};
  options.validator = [this, image](const sdk::Snapshot& next) -> std::optional<std::string> {
    const std::scoped_lock lock(mutex_);
    pools_seen_[image].insert(next.GetString("pool", ""));
    if (next.GetInt("pool", 0) >= 1) return std::nullopt;
    return "the pool would be empty";
  };
  clients_.try_emplace(kube::NameOf(pod), std::move(options));
}

}  // namespace serin::test

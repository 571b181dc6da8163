#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "serin/sdk/client.h"
#include "tests/e2e/workloads/control_plane.h"

namespace serin::test {

// Does for the pods of one namespace what a scheduler and a kubelet would. A pod's container is an
// SDK client in this process, with the pod's name and SERIN_LABEL, which rejects a `pool` below 1.
// An image with "broken" in its name cannot be pulled. Thread-safe.
class Kubelet {
 public:
  // How the pods of an image behave.
  struct Conduct {
    bool ready = true;
    bool fetches = true;
    // Whether they end when they are told to.
    bool stops = true;
    int restarts = 0;
  };

  // Clients are started only for an image that begins with the app of `options`.
  Kubelet(ControlPlane& plane, const std::string& ns, sdk::Options options);

  void Set(const std::string& image, Conduct conduct);
  // Every value of `pool` that a pod of the image has been sent.
  std::set<std::string> PoolsSeenBy(const std::string& image);

 private:
  void Round();
  void Run(const kube::Json& pod);
  void StartClient(const kube::Json& pod, const std::string& image);

  ControlPlane& plane_;
  const std::string pods_path_;
  const sdk::Options options_;
  std::mutex mutex_;
  std::map<std::string, Conduct> conduct_;
  std::map<std::string, std::set<std::string>> pools_seen_;
  // By pod. Only the thread touches these.
  std::map<std::string, sdk::Client> clients_;
  std::map<std::string, kube::Json> statuses_;
  std::jthread thread_;
};

}  // namespace serin::test

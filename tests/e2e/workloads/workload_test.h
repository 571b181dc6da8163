#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "serin/v1/workloads.pb.h"
#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/workloads/control_plane.h"
#include "tests/e2e/workloads/kubelet.h"

namespace serin::test {

// A stack whose admin service has the shipped RBAC in a new Kubernetes namespace, to which shop/dev
// is bound. Scripts have kubectl there too. As everywhere, `shop` stands for the test's own app.
//
// The routes are checked after every write that Serin makes, and any fault fails the test.
class WorkloadTest : public CommandLineTest<PrivateStackTest> {
 protected:
  using Shares = std::map<std::string, int>;

  static constexpr const char* kShared = "virtualservices/virtual-service-example-com";
  static constexpr const char* kGateway =
      " --gateway istio-system/public --host example.com --path /shop ";

  void SetUp() override;
  void TearDown() override;

  ControlPlane& plane() const { return ControlPlane::Shared(); }
  const std::string& ns() const { return ns_; }
  // Replaces the admin service's kubeconfig. Both are YAML mappings, with the usual if empty.
  void WriteKubeconfig(const std::string& cluster = "", const std::string& user = "") const;

  // Releases shop:1 with four pods, and waits for that.
  void ReleaseFirst(const std::string& routes = kGateway) const;
  void SetConduct(const std::string& image, Kubelet::Conduct conduct);
  std::set<std::string> PoolsSeenBy(const std::string& image);

  // `object` is like "deployments/shop-v1", or a kind alone for a list. Null if there is none.
  kube::Json Object(const std::string& object) const;
  void Patch(const std::string& object, const std::string& merge_patch) const;
  std::vector<std::string> NamesOf(const std::string& kind) const;
  // The weights in an entry, by subset.
  Shares SharesIn(const std::string& object = kShared, const std::string& entry = "shop") const;

  v1::Workload Workload() const;
  // Waits until `serin canary status` has `text`, and returns all it shows.
  std::string AwaitStatus(const std::string& text) const;

  // Serin's writes that have succeeded since the last call, each like "update deployments/shop".
  std::vector<std::string> TakeWrites();
  // When Serin last made this write.
  absl::Time TimeOf(const std::string& write);
  // Each verb and resource that Serin has used, like "list pods".
  std::set<std::string> RightsUsed();
  // For a test that itself takes the ready pods away from a routed subset.
  void ExcuseUnready(const std::string& subset);
  // Each holds up Serin's write while it runs, on another thread.
  void BeforeEachWrite(ControlPlane::Listener listener);
  void AfterEachWrite(ControlPlane::Listener listener);

  virtual std::vector<std::string> NamespacesOfPods() const { return {"application"}; }

 private:
  std::string PathOf(const std::string& object) const;
  void Hear(const ApiCall& call);

  const std::string ns_ = UniqueId("ns");
  std::optional<Kubelet> kubelet_;
  std::mutex mutex_;
  std::vector<std::string> writes_;
  std::map<std::string, absl::Time> write_times_;
  std::set<std::string> rights_used_;
  std::vector<std::string> faults_;
  std::string excused_fault_;
  ControlPlane::Listener before_write_;
  ControlPlane::Listener after_write_;
};

}  // namespace serin::test

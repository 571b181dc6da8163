#include "tests/e2e/workloads/workload_test.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/time/clock.h"

#include "tests/e2e/workloads/route_check.h"

namespace serin::test {

void WorkloadTest::SetUp() {
  if (!ControlPlane::IsInstalled()) {
    GTEST_SKIP() << "kube-apiserver, kube-controller-manager or kubectl is not installed";
  }
  WriteFile(".kube/config", plane().AdministratorsKubeconfig(ns_));
  WriteKubeconfig();
  admin().command().arguments.push_back("--kubeconfig=" +
                                        (scratch() / "serin.kubeconfig").native());
  CommandLineTest::SetUp();
  plane().Listen(std::bind_front(&WorkloadTest::Hear, this));
  plane().Call("POST", "/api/v1/namespaces", {{"metadata", {{"name", ns_}}}});
  Out("kubectl apply --validate=false --filename " SERIN_SOURCE_DIR
      "/deploy/kubernetes/rbac.yaml\n"
      "serin kube bind shop/dev --propagation 0 --drain 0 --namespace " +
      ns_);
  Release({{"pool", "8"}});
  kubelet_.emplace(plane(), ns_,
                   sdk::Options{.app = app(),
                                .addresses = {replica(0).address(), replica(1).address()},
                                .namespaces = NamespacesOfPods()});
}

void WorkloadTest::TearDown() {
  if (IsSkipped()) return;
  plane().Listen(nullptr);
  kubelet_.reset();
  EXPECT_THAT(faults_, ::testing::IsEmpty());
  CommandLineTest::TearDown();
}

void WorkloadTest::Hear(const ApiCall& call) {
  std::unique_lock lock(mutex_);
  // The last test's admin service may have had a call under way.
  if (call.ns != ns_ && absl::StartsWith(call.ns, "ns-") && !call.IsWrite()) return;
  if (call.ns != ns_)
    faults_.push_back(absl::StrCat(call.verb, " ", call.resource, " in ", call.ns));
  rights_used_.insert(call.verb + " " + call.resource);
  if (!call.IsWrite() || call.status >= 300) return;
  if (call.status != 0) {
    const std::string write = AsShop(absl::StrCat(call.verb, " ", call.resource, "/", call.name));
    writes_.push_back(write);
    write_times_[write] = absl::Now();
    for (const std::string& fault : RouteFaultsIn(plane(), ns_)) {
      if (fault != excused_fault_) faults_.push_back(absl::StrCat("after ", write, ": ", fault));
    }
  }
  const ControlPlane::Listener listener = call.status == 0 ? before_write_ : after_write_;
  lock.unlock();
  if (listener != nullptr) listener(call);
}

void WorkloadTest::WriteKubeconfig(const std::string& cluster, const std::string& user) const {
  const std::string usual_cluster =
      absl::StrCat("{server: '", plane().url(),
                   "', certificate-authority: ", plane().authority_file().native(), "}");
  WriteFile(
      "serin.kubeconfig",
      absl::StrCat("contexts: [{name: test, context: {cluster: c, user: u}}]\n",
                   "clusters: [{name: c, cluster: ", cluster.empty() ? usual_cluster : cluster,
                   "}]\n", "users: [{name: u, user: ",
                   user.empty() ? "{token: " + plane().serin_token() + "}" : user, "}]\n"));
}

void WorkloadTest::ReleaseFirst(const std::string& routes) const {
  Out("serin deploy shop/dev --image shop:1 --port 8080 --replicas 4 --wait " + routes);
}

void WorkloadTest::SetConduct(const std::string& image, Kubelet::Conduct conduct) {
  kubelet_->Set(ForThisApp(image), conduct);
}

std::set<std::string> WorkloadTest::PoolsSeenBy(const std::string& image) {
  return kubelet_->PoolsSeenBy(ForThisApp(image));
}

std::string WorkloadTest::PathOf(const std::string& object) const {
  const char* group = "/apis/networking.istio.io/v1";
  if (absl::StartsWith(object, "deployments")) group = "/apis/apps/v1";
  if (absl::StartsWith(object, "horizontal")) group = "/apis/autoscaling/v2";
  if (absl::StartsWith(object, "services") || absl::StartsWith(object, "pods")) group = "/api/v1";
  return absl::StrCat(group, "/namespaces/", ns_, "/", ForThisApp(object));
}

kube::Json WorkloadTest::Object(const std::string& object) const {
  return kube::Json::parse(AsShop(plane().Call("GET", PathOf(object)).dump()));
}

void WorkloadTest::Patch(const std::string& object, const std::string& merge_patch) const {
  EXPECT_FALSE(
      plane().Call("PATCH", PathOf(object), kube::Json::parse(ForThisApp(merge_patch))).is_null())
      << object << " " << merge_patch;
}

std::vector<std::string> WorkloadTest::NamesOf(const std::string& kind) const {
  const kube::Json list = Object(kind);
  std::vector<std::string> names;
  for (const kube::Json& item : list.at("items")) names.push_back(kube::NameOf(item));
  return names;
}

WorkloadTest::Shares WorkloadTest::SharesIn(const std::string& object,
                                            const std::string& entry) const {
  const kube::Json service = Object(object);
  Shares shares;
  for (const kube::Json& destination :
       kube::ListAt(kube::ItemWith(service, "spec.http", "name", entry), "route")) {
    shares[kube::TextAt(destination, "destination.subset")] = destination.value("weight", 100);
  }
  return shares;
}

v1::Workload WorkloadTest::Workload() const {
  return Must(Call<v1::Workload, v1::GetWorkloadRequest>("name: 'apps/$app/envs/dev'"));
}

std::string WorkloadTest::AwaitStatus(const std::string& text) const {
  std::string shown;
  const bool came = Eventually([&] {
    shown = Attempt("serin canary status shop/dev").out;
    return absl::StrContains(shown, text);
  });
  if (!came) throw std::runtime_error("the status never had " + text + ", but was:\n" + shown);
  return shown;
}

std::vector<std::string> WorkloadTest::TakeWrites() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(writes_, {});
}

absl::Time WorkloadTest::TimeOf(const std::string& write) {
  const std::scoped_lock lock(mutex_);
  return write_times_.at(write);
}

std::set<std::string> WorkloadTest::RightsUsed() {
  const std::scoped_lock lock(mutex_);
  return rights_used_;
}

void WorkloadTest::ExcuseUnready(const std::string& subset) {
  const std::scoped_lock lock(mutex_);
  excused_fault_ = absl::StrCat(subset, " of ", app(), " has no ready pod");
}

void WorkloadTest::BeforeEachWrite(ControlPlane::Listener listener) {
  const std::scoped_lock lock(mutex_);
  before_write_ = std::move(listener);
}

void WorkloadTest::AfterEachWrite(ControlPlane::Listener listener) {
  const std::scoped_lock lock(mutex_);
  after_write_ = std::move(listener);
}

}  // namespace serin::test

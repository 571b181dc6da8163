#include "tests/e2e/workloads/control_plane.h"

#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

#include "common/base/crypto.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {
namespace {

constexpr const char* kSerinAccount = "system:serviceaccount:serin:serin-admin";

class ControlPlaneOwner : public ::testing::Environment {
 public:
  void TearDown() override { plane.reset(); }

  std::unique_ptr<ControlPlane> plane;
};

ControlPlaneOwner* const kControlPlaneOwner = [] {
  auto* owner = new ControlPlaneOwner;  // GoogleTest deletes it.
  ::testing::AddGlobalTestEnvironment(owner);
  return owner;
}();

// Istio's own are not part of Serin, so a checkout may be without them.
std::string CrdFile() {
  const char* named = std::getenv("ISTIO_CRDS");
  const std::string istios =
      named != nullptr ? named : SERIN_SOURCE_DIR "/../shared/data/istio-crds.yaml";
  return std::filesystem::exists(istios) ? istios
                                         : SERIN_SOURCE_DIR "/tests/e2e/workloads/crds.yaml";
}

std::string KubeconfigFor(const kube::Json& cluster, const kube::Json& user,
                          const std::string& ns) {
  const kube::Json context{{"cluster", "test"}, {"user", "test"}, {"namespace", ns}};
  return kube::Json{{"apiVersion", "v1"},
                    {"kind", "Config"},
                    {"current-context", "test"},
                    {"clusters", {{{"name", "test"}, {"cluster", cluster}}}},
                    {"users", {{{"name", "test"}, {"user", user}}}},
                    {"contexts", {{{"name", "test"}, {"context", context}}}}}
      .dump();
}

}  // namespace

bool ControlPlane::IsInstalled() {
  return RunProgram({"bash", "-c", "hash kube-apiserver kube-controller-manager kubectl"})
             .exit_code == 0;
}

ControlPlane& ControlPlane::Shared() {
  std::unique_ptr<ControlPlane>& plane = kControlPlaneOwner->plane;
  if (plane == nullptr) plane = std::make_unique<ControlPlane>();
  return *plane;
}

ControlPlane::ControlPlane()
    : directory_(Must(files::TemporaryDirectory::Make("serin-kube"))),
      etcd_port_(Must(stack::Port::Reserve(0))),
      peer_port_(Must(stack::Port::Reserve(0))),
      api_port_(Must(stack::Port::Reserve(0))),
      administrator_token_(crypto::RandomHex(16)) {
  const std::string etcd = "http://" + etcd_port_.address();
  const std::string peer = "http://" + peer_port_.address();
  programs_.emplace_back(Arguments{std::string(SERIN_SOURCE_DIR) + "/build/etcd/etcd",
                                   "--unsafe-no-fsync", "--data-dir", File("etcd"),
                                   "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
                                   "--listen-peer-urls", peer, "--initial-advertise-peer-urls",
                                   peer, "--initial-cluster", "default=" + peer});
  StartApiServer();
  Must(files::WritePrivateFile(File("kubeconfig"), AdministratorsKubeconfig("default")));
  std::cout << "Istio's kinds are those of " << CrdFile() << "\n";
  Kubectl({"create", "--filename", CrdFile()});
  Kubectl({"create", "namespace", "serin"});
  Kubectl({"create", "serviceaccount", "serin-admin", "--namespace", "serin"});
  serin_token_ =
      kube::TextAt(Call("POST", "/api/v1/namespaces/serin/serviceaccounts/serin-admin/token",
                        {{"spec", {{"expirationSeconds", 24 * 3600}}}}),
                   "status.token");
  Kubectl({"wait", "--for=condition=Established", "crd", "--all"});
  programs_.emplace_back(Arguments{
      "kube-controller-manager", "--kubeconfig", File("kubeconfig"),
      "--controllers=deployment,replicaset,statefulset,garbagecollector", "--leader-elect=false",
      "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"});
}

void ControlPlane::StartApiServer() {
  MustRun({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj",
           absl::StrCat("/CN=", kSerinAccount), "-keyout", serin_key_file(), "-out",
           serin_certificate_file()});
  Must(files::WritePrivateFile(File("tokens.csv"),
                               administrator_token_ + ",admin,admin,system:masters\n"));
  const kube::Json rule{{"level", "Metadata"}, {"users", {kSerinAccount}}};
  Must(files::WritePrivateFile(
      File("audit-policy"),
      kube::Json{{"apiVersion", "audit.k8s.io/v1"}, {"kind", "Policy"}, {"rules", {rule}}}.dump()));
  Must(files::WritePrivateFile(
      File("audit-webhook"), KubeconfigFor({{"server", audit_.url()}}, kube::Json::object(), "")));
  Program& server = programs_.emplace_back(Arguments{"kube-apiserver",
                                                     "--etcd-servers",
                                                     "http://" + etcd_port_.address(),
                                                     "--bind-address=127.0.0.1",
                                                     "--advertise-address=127.0.0.1",
                                                     "--secure-port",
                                                     absl::StrCat(api_port_.number()),
                                                     "--permit-address-sharing",
                                                     "--endpoint-reconciler-type=none",
                                                     "--cert-dir",
                                                     directory_.path(),
                                                     "--token-auth-file",
                                                     File("tokens.csv"),
                                                     "--client-ca-file",
                                                     serin_certificate_file(),
                                                     "--authorization-mode=RBAC",
                                                     "--service-cluster-ip-range=10.96.0.0/16",
                                                     "--service-account-issuer=test",
                                                     "--service-account-key-file",
                                                     serin_key_file(),
                                                     "--service-account-signing-key-file",
                                                     serin_key_file(),
                                                     "--disable-admission-plugins=ServiceAccount",
                                                     "--audit-policy-file",
                                                     File("audit-policy"),
                                                     "--audit-webhook-config-file",
                                                     File("audit-webhook"),
                                                     "--audit-webhook-mode=blocking"});
  const outbound::Request ready{.url = url() + "/readyz",
                                .headers = {"Authorization: Bearer " + administrator_token_},
                                .method = "GET"};
  WaitUntil("the API server is ready", [&] {
    if (!server.IsRunning()) throw std::runtime_error(server.err());
    return session_.Call(ready).value_or(outbound::Answer()).ok();
  });
}

void ControlPlane::Kubectl(Arguments arguments) const {
  arguments.insert(arguments.begin(),
                   {"kubectl", "--kubeconfig", File("kubeconfig"), "--cache-dir", File("cache")});
  MustRun(arguments);
}

std::string ControlPlane::AdministratorsKubeconfig(const std::string& ns) const {
  return KubeconfigFor({{"server", url()}, {"certificate-authority", authority_file()}},
                       {{"token", administrator_token_}}, ns);
}

kube::Json ControlPlane::Call(const std::string& method, const std::string& path,
                              const kube::Json& body) {
  const std::scoped_lock lock(mutex_);
  const outbound::Answer answer = Must(
      session_.Call({.url = url() + path,
                     .headers = {"Authorization: Bearer " + administrator_token_,
                                 method == "PATCH" ? "Content-Type: application/merge-patch+json"
                                                   : "Content-Type: application/json"},
                     .body = body.is_null() ? "" : body.dump(),
                     .timeout = kPatience,
                     .method = method}));
  return answer.ok() ? kube::Json::parse(answer.body) : kube::Json();
}

void ControlPlane::Listen(Listener listener) {
  audit_.AnswerWith([listener = std::move(listener)](const http::Request& request) {
    const kube::Json events = kube::Json::parse(request.body);
    for (const kube::Json& event : kube::ListAt(events, "items")) {
      if (listener == nullptr) break;
      listener({kube::TextAt(event, "verb"), kube::TextAt(event, "objectRef.resource"),
                kube::TextAt(event, "objectRef.namespace"), kube::TextAt(event, "objectRef.name"),
                static_cast<int>(kube::NumberAt(event, "responseStatus.code"))});
    }
    return http::Response();
  });
}

}  // namespace serin::test

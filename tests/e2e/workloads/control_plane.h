#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>

#include "admin-service/workloads/kubernetes/json.h"
#include "client/stack/port.h"
#include "common/base/files.h"
#include "common/net/client/http_call.h"
#include "tests/support/http_receiver.h"
#include "tests/support/program.h"

namespace serin::test {

namespace kube = admin::kube;

// A call that Serin's service account makes to the API server.
struct ApiCall {
  bool IsWrite() const { return verb != "get" && verb != "list"; }

  std::string verb;
  std::string resource;
  std::string ns;
  std::string name;
  // 0 if it has yet to be carried out.
  int status = 0;
};

// etcd, kube-apiserver and kube-controller-manager on loopback, with Istio's two CRDs. There is no
// node, scheduler or proxy. A test program's tests share it, each in a namespace of its own.
class ControlPlane {
 public:
  using Listener = std::function<void(const ApiCall&)>;

  static bool IsInstalled();
  // It is started on first use.
  static ControlPlane& Shared();

  ControlPlane();

  std::string url() const { return "https://" + api_port_.address(); }
  std::filesystem::path authority_file() const { return File("apiserver.crt"); }
  // Two ways to be the service account that deploy/kubernetes/rbac.yaml names.
  const std::string& serin_token() const { return serin_token_; }
  std::filesystem::path serin_certificate_file() const { return File("client.crt"); }
  std::filesystem::path serin_key_file() const { return File("client.key"); }
  // With which kubectl is the cluster's administrator, in `ns`.
  std::string AdministratorsKubeconfig(const std::string& ns) const;

  // As the administrator, from any thread. A PATCH is a merge patch. Null for any answer but 2xx.
  kube::Json Call(const std::string& method, const std::string& path, const kube::Json& body = {});

  // `listener` hears of each of Serin's calls before it is carried out, and again before it is
  // answered, one at a time. The call waits for it, by the API server's blocking audit webhook.
  void Listen(Listener listener);

 private:
  std::filesystem::path File(const std::string& name) const { return directory_.path() / name; }
  void StartApiServer();
  void Kubectl(Arguments arguments) const;

  files::TemporaryDirectory directory_;
  stack::Port etcd_port_;
  stack::Port peer_port_;
  stack::Port api_port_;
  std::string administrator_token_;
  std::string serin_token_;
  HttpReceiver audit_;
  std::mutex mutex_;
  outbound::Session session_{{.skip_verification = true}};
  std::deque<Program> programs_;
};

}  // namespace serin::test

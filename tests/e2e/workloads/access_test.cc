#include <set>

#include "absl/strings/escaping.h"

#include "admin-service/workloads/kubernetes/yaml.h"
#include "common/model/limits.h"
#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class ClusterAccessTest : public WorkloadTest {
 protected:
  static std::string Base64Of(const std::filesystem::path& file) {
    return absl::Base64Escape(Must(files::ReadFile(file)));
  }

  std::string ClusterWith(const std::string& fields) const {
    return absl::StrCat("{server: '", plane().url(), "', ", fields, "}");
  }

  // Waits until a look at the cluster works again, after one that did not.
  void AwaitNoTrouble() const {
    WaitUntil("there is no trouble", [&] {
      return Out("serin canary status shop/dev").find("Trouble") == std::string::npos;
    });
  }
};

TEST_F(ClusterAccessTest, EveryRightThatIsShippedIsUsed) {
  ReleaseFirst();
  Out("kubectl autoscale deployment shop --max 9\n"
      "serin deploy shop/dev --port 9090 --wait\n"
      "serin deploy shop/dev --canary --image shop:2\n"
      "serin canary ratify shop/dev --wait\n"
      "serin workload delete shop/dev --wait");

  for (const char* kind :
       {"deployments", "pods", "services", "destinationrules", "virtualservices"}) {
    EXPECT_THAT(NamesOf(kind), IsEmpty()) << kind;
  }
  const auto objects = Must(kube::ReadObjects(
      Must(files::ReadFile(SERIN_SOURCE_DIR "/deploy/kubernetes/rbac.yaml")), limits::kMiB));
  std::set<std::string> shipped;
  for (const kube::Json& rule : objects.at(0).at("rules")) {
    for (const kube::Json& verb : rule.at("verbs")) {
      for (const kube::Json& resource : rule.at("resources")) {
        shipped.insert(verb.get<std::string>() + " " + resource.get<std::string>());
      }
    }
  }
  EXPECT_EQ(RightsUsed(), shipped);
}

TEST_F(ClusterAccessTest, EveryChangeIsAuditedWithoutItsManifest) {
  WriteFile("pod.yaml", "containers: [{name: web, image: web, env: [{name: A, value: hunter2}]}]");
  ReleaseFirst();
  Out("serin deploy shop/dev --canary -f pod.yaml; serin canary weight shop/dev 5\n"
      "serin canary retract shop/dev --wait\n"
      "serin deploy shop/dev --canary -f pod.yaml; serin canary ratify shop/dev --wait\n"
      "serin deploy undo shop/dev; serin workload delete shop/dev --wait\n"
      "serin kube unbind shop/dev");

  const std::string trail = Database().Value(
      "SELECT string_agg(method || request, ' ') FROM audit_events WHERE actor = 'admin'");
  EXPECT_THAT(trail, Not(HasSubstr("hunter2")));
  for (const rpc::Method* method : rpc::MethodsIn(rpc::kManagementPackage)) {
    const std::string& service = method->service()->name();
    if ((service == "WorkloadService" || service == "KubernetesService") &&
        method->input_type()->FindFieldByName("validate_only") != nullptr) {
      EXPECT_THAT(trail, HasSubstr(method->full_name() + "{"));
    }
  }
}

TEST_F(ClusterAccessTest, AKubeconfigsCertificatesAndTokensAreUsedAndChecked) {
  const std::string authority = "certificate-authority-data: " + Base64Of(plane().authority_file());
  WriteKubeconfig(
      ClusterWith(authority + ", tls-server-name: kubernetes.default"),
      absl::StrCat("{client-certificate-data: ", Base64Of(plane().serin_certificate_file()),
                   ", client-key: ", plane().serin_key_file().native(), "}"));
  Out("serin kube bind shop/dev --istio-version v1beta1");
  ReleaseFirst();
  EXPECT_EQ(Object(kShared)["metadata"]["managedFields"][0]["apiVersion"],
            "networking.istio.io/v1beta1");

  for (const std::string& distrust :
       {authority + ", tls-server-name: other.example",
        "certificate-authority: " + plane().serin_certificate_file().native()}) {
    WriteKubeconfig(ClusterWith(distrust));
    AwaitStatus("SSL peer certificate");
    WriteKubeconfig(ClusterWith("insecure-skip-tls-verify: true"));
    AwaitNoTrouble();
  }

  WriteFile("token", "expired\n");
  WriteKubeconfig("", "{tokenFile: token}");
  EXPECT_THAT(AwaitStatus("HTTP 401, Unauthorized"), Not(HasSubstr("expired")));
  WriteFile("token", plane().serin_token() + "\n");
  AwaitNoTrouble();
}

TEST_F(ClusterAccessTest, InAPodItsServiceAccountIsACluster) {
  WriteFile("account/token", plane().serin_token());
  WriteFile("account/ca.crt", Must(files::ReadFile(plane().authority_file())));
  admin().Stop();
  ProcessSpec& command = admin().command();
  command.arguments.back() = "--service_account_dir=" + (scratch() / "account").native();
  command.environment["KUBERNETES_SERVICE_HOST"] = stack::kLoopback;
  command.environment["KUBERNETES_SERVICE_PORT"] =
      plane().url().substr(plane().url().rfind(':') + 1);
  StartAll();

  EXPECT_THAT(Out("serin kube clusters"), ContainsRegex("in-cluster +yes +" + plane().url()));
  Out("serin kube bind shop/dev --cluster in-cluster");
  ReleaseFirst();
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));
}

TEST_F(ClusterAccessTest, OnlyAnAdministratorBindsAndNothingIsWrittenOutsideTheBinding) {
  const std::string as_owner = "SERIN_TOKEN=" + NewUser(v1::ROLE_OWNER) + " serin ";
  const std::string as_editor = "SERIN_TOKEN=" + NewUser(v1::ROLE_EDITOR) + " serin ";
  WriteFile("web.yaml", R"(
kind: Deployment
metadata: {name: web, namespace: kube-system}
spec: {template: {metadata: {namespace: kube-system}, spec: {containers: [{name: web, image: web}]}}}
)");

  EXPECT_THAT(Refusal(as_owner + "kube bind shop/dev --namespace kube-system"),
              HasSubstr("administrator role"));
  EXPECT_THAT(Refusal(as_owner + "deploy shop/prod -f web.yaml --port 80"),
              HasSubstr("is not bound"));
  EXPECT_THAT(Refusal(as_editor + "deploy shop/dev -f web.yaml --port 80"),
              HasSubstr("releaser role"));
  EXPECT_THAT(Refusal("serin kube bind shop/prod --namespace a/../b"),
              HasSubstr("lower-case letters"));
  EXPECT_THAT(Refusal("serin kube bind shop/prod --namespace b --cluster other"),
              HasSubstr(R"(one of "test")"));
  EXPECT_THAT(Notes(as_owner + "deploy shop/dev -f web.yaml --port 80 --wait"),
              HasSubstr(R"("kube-system" is not used)"));
  EXPECT_THAT(NamesOf("deployments"), ::testing::ElementsAre("web"));

  for (const char* removal :
       {"kube bind shop/dev --namespace other", "kube unbind shop/dev", "app delete shop"}) {
    EXPECT_THAT(Refusal(absl::StrCat("serin ", removal)), HasSubstr("workload"));
  }
  TakeWrites();
  Out("serin workload delete shop/dev --keep-objects; serin kube unbind shop/dev");
  EXPECT_EQ(Out("serin kube list --json"), "[]\n");
  EXPECT_THAT(TakeWrites(), IsEmpty());
}

}  // namespace
}  // namespace serin::test

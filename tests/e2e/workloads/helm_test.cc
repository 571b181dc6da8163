#include "absl/strings/ascii.h"

#include "tests/e2e/workloads/workload_test.h"
#include "tests/support/loads.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

class HelmTest : public WorkloadTest {
 protected:
  void SetUp() override {
    if (RunProgram({"bash", "-c", "hash helm"}).exit_code != 0)
      GTEST_SKIP() << "helm is not installed";
    WorkloadTest::SetUp();
  }

  static std::string Chart() {
    return SourceFile("deploy/helm/serin") +
           " --set "
           "image=serin:1,existingSecret=serin,database.url=postgresql://serin@db/"
           "serin,database.replicaUrl=postgresql://serin_config_ENV@db/serin";
  }

  // Checks that each is a setting of the pod's program.
  stack::Variables VariablesOf(const std::string& object) const {
    const kube::Json container = kube::Json::parse(
        Out("kubectl get -o json " + object))["spec"]["template"]["spec"]["containers"][0];
    const std::string help = RunProgram({BuiltProgram(container["command"][0]), "--help"}).out;
    stack::Variables variables;
    for (const kube::Json& variable : container["env"]) {
      const std::string name = variable["name"];
      if (!name.starts_with("SERIN_")) continue;
      EXPECT_THAT(help, HasSubstr("--" + absl::AsciiStrToLower(name.substr(6)) + " ")) << object;
      variables[name] = variable["value"];
    }
    return variables;
  }
};

TEST_F(HelmTest, TheChartInstallsUpgradesAndMeetsTheRestrictedStandard) {
  Out("helm lint --strict " + Chart());
  EXPECT_THAT(Attempt("helm template " + SourceFile("deploy/helm/serin")).err, HasSubstr("set "));
  Out("kubectl label namespace " + ns() + " pod-security.kubernetes.io/enforce=restricted");

  Out("helm install serin " + Chart());

  const std::string admin = "serin-admin." + ns() + ".svc";
  EXPECT_EQ(VariablesOf("deployments/serin-portal").at("SERIN_ADMIN_ADDRESS"), admin + ":9060");
  EXPECT_THAT(VariablesOf("deployments/serin-admin").at("SERIN_ENVIRONMENTS"),
              HasSubstr("prod=serin-config-prod." + ns() + ".svc:9080"));
  EXPECT_FALSE(VariablesOf("deployments/serin-admin").contains("SERIN_OPEN_ENVIRONMENTS"));
  for (const std::string service : {"admin", "portal"}) {
    EXPECT_EQ(Out("kubectl get deployments/serin-" + service +
                  " -o 'jsonpath={.spec.template.spec.containers[0].resources.requests.memory}'"),
              absl::StrCat(kMostServiceMib, "Mi"));
  }
  const auto secret_of = [&](const std::string& object) {
    return Out("kubectl get " + object +
               " -o 'jsonpath={.spec.template.spec.volumes[*].secret.secretName}'");
  };
  EXPECT_EQ(secret_of("statefulsets/serin-config-dev"), "serin-config-dev");
  EXPECT_EQ(VariablesOf("statefulsets/serin-config-dev").at("SERIN_DATABASE_URL"),
            "postgresql://serin_config_dev@db/serin");
  // Two replicas of each, which the API server would have refused for their privileges.
  EXPECT_TRUE(Eventually([&] {
    return Out("kubectl get pods -l app.kubernetes.io/name=serin -o name | wc -l") == "8\n";
  }));

  Out("helm upgrade serin " + Chart() +
      " --set "
      "tls.secretName=tls,tls.mutual=true,database.caSecret=ca,config.env.SERIN_MAX_STREAMS="
      "2000000");

  EXPECT_EQ(VariablesOf("deployments/serin-admin").at("SERIN_MUTUAL_TLS"), "true");
  const stack::Variables config = VariablesOf("statefulsets/serin-config-prod");
  EXPECT_EQ(config.at("SERIN_ADMIN_ADDRESS"), "grpcs://" + admin + ":9060");
  EXPECT_EQ(config.at("SERIN_MAX_STREAMS"), "2000000");

  // The values of an installation whose environments are not yet separated.
  Out("helm upgrade serin " + Chart() +
      " --set database.replicaUrl=,database.readerUrl=postgresql://serin_reader@db/serin");
  EXPECT_EQ(secret_of("statefulsets/serin-config-dev"), "serin");
  Out("helm uninstall serin");
}

}  // namespace
}  // namespace serin::test

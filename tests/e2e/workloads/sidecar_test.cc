#include "absl/strings/str_replace.h"

#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using SidecarTest = WorkloadTest;

// No kubelet runs here, so the test runs the sidecar's command and probe itself.
TEST_F(SidecarTest, TheExampleIsAdmittedAndItsAgentGuardsTheFile) {
  Out("kubectl label namespace " + ns() + " pod-security.kubernetes.io/warn=restricted");
  const kube::Json sidecar =
      kube::Json::parse(Out("kubectl create --dry-run=server --warnings-as-errors -o json -f \"" +
                            SourceFile("examples/kubernetes-sidecar") + "\""))
          .at("spec")
          .at("template")
          .at("spec")
          .at("initContainers")
          .at(0);
  const auto script = [this](const kube::Json& words) {
    std::string line;
    for (const std::string word : words)
      absl::StrAppend(&line, " ",
                      ShellWord(absl::StrReplaceAll(word, {{"/config", scratch().string()}})));
    return line;
  };
  const std::string probe = script(sidecar.at("startupProbe").at("exec").at("command"));
  Out("serin key create shop/prod --env-file agent.env; serin set shop/prod pool=8; serin publish "
      "shop/prod");
  EXPECT_EQ(Attempt(probe).exit_code, 1);

  const Program agent =
      InBackground("env $(cat agent.env) SERIN_CONFIG=" + prod_replica().address() +
                   script(sidecar.at("command")) + script(sidecar.at("args")));

  WaitUntil("the probe passes", [&] {
    return Attempt(probe + " && serin clients shop/prod | grep applied").exit_code == 0;
  });
  EXPECT_THAT(Attempt("serin set shop/prod pool=abc; serin publish shop/prod --wait").err,
              ::testing::HasSubstr("rejected"));
  EXPECT_EQ(Out("cat shop.properties"), "pool=8\n");
}

}  // namespace
}  // namespace serin::test

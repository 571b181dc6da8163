// The examples and tutorials are built outside the checkout, from what tests/run.sh has downloaded.

#include "absl/strings/str_replace.h"

#include "client/stack/port.h"
#include "tests/e2e/sdks/scenario.h"
#include "tests/support/manual.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

class ExamplesTest : public WithClientProcesses<PrivateStackTest> {
 protected:
  // Go finds its caches under the home directory, which the test replaces.
  void Run(const std::string& script, stack::Variables variables = {}) const {
    variables.merge(nlohmann::json::parse(MustRun({"go", "env", "-json", "GOCACHE", "GOMODCACHE"}))
                        .get<stack::Variables>());
    variables.insert({{"CHECKOUT", SERIN_SOURCE_DIR},
                      {"GOPROXY", "off"},
                      {"GOSUMDB", "off"},
                      {"no_proxy", "*"},
                      {"MAVEN_OPTS", "-XX:TieredStopAtLevel=1"}});
    const Outcome outcome =
        Bash("mvn() { command mvn --offline \"$@\"; }\n" + script, {.environment = variables});
    ASSERT_EQ(outcome.exit_code, 0) << script << outcome;
  }

  void FollowTutorial(const std::string& page) const {
    const stack::Port port = Must(stack::Port::Reserve(0));
    Run(absl::StrReplaceAll(
            ScriptThatChecks(CodeIn(page, "sh")),
            {{"127.0.0.1:9080", replica().address()}, {"127.0.0.1:8000", port.address()}}),
        {{"SERVER_PORT", std::to_string(port.number())}});
    EXPECT_THAT(Serin({"rollout", "show", "shop/dev"}).out, HasSubstr("rejected it"));
  }

  void ExpectToFollowThePool(const std::string& command) const {
    Release({{"pool", "20"}});
    Program shop({"bash", "-c", "exec " + command}, With());
    shop.WaitForOutput("pool is 20");
    Release({{"pool", "21"}});
    const Outcome outcome = shop.Wait();
    EXPECT_EQ(outcome.out, "pool is 20\npool is now 21\n");
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
  }
};

TEST_F(ExamplesTest, TheSpringBootTutorialWorks) { FollowTutorial("docs/start/spring-boot.md"); }

TEST_F(ExamplesTest, TheGoTutorialWorks) { FollowTutorial("docs/start/go.md"); }

TEST_F(ExamplesTest, TheJavaExampleRuns) {
  Run("cp -r \"$CHECKOUT/client/java/example\" shop; mvn -q -f shop package");
  ExpectToFollowThePool("java -jar shop/target/shop.jar");
}

TEST_F(ExamplesTest, TheGoExampleRuns) {
  Run("cp -r \"$CHECKOUT/client/go/example\" shop; cd shop; go mod edit -replace "
      "\"serin.invalid/serin=$CHECKOUT/client/go\"; go build");
  ExpectToFollowThePool("shop/shop");
}

}  // namespace
}  // namespace serin::test

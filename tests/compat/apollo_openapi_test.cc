// apollo-openapi, in the Java program of apollo-openapi/.

#include "tests/compat/java.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class ApolloOpenApiTest : public StackTest {
 protected:
  std::string RunScript(const std::string& id, const Arguments& parts) const {
    Arguments command = JavaProgram("apollo-openapi", "OpenApiScript",
                                    {"portal=http://" + portal().http_address(), "app=" + id,
                                     "file.encoding=UTF-8", "stdout.encoding=UTF-8"});
    command.insert(command.end(), parts.begin(), parts.end());
    return MustRun(command, {{"TOKEN", stack().token()}});
  }
};

TEST_F(ApolloOpenApiTest, EveryCallWorksAndSoDoDrasticChanges) {
  const std::string id = app() + "-new";
  EXPECT_EQ(RunScript(id, {"catalog", "items", "releases", "grow", "empty"}),
            R"(app: Shop admin true
listed: true true true
cluster: eu
DEV: [default, eu]
PRO: [default]
defined: db.yml
namespace: application properties
namespace: db.yml yml
locked: false
instances: 0
timeout: 你好 <&> null
a/b\c: 你好 <&> null
two words+名: 你好 <&> null
50%?#;: 你好 <&> null
page: 3 [k2]
items: 3
latest: null
published: From a script {k0=v, k1=v, k2=v, k3=v}
rolled back: {k0=v, k1=v, k2=v}
grown: 20
grown: 45
emptied: {}
)");
  EXPECT_THAT(In(id).Resolved(), ::testing::SizeIs(45));
}

TEST_F(ApolloOpenApiTest, DrasticChangesAreRefusedOnceTheOwnerAsks) {
  ASSERT_EQ(Serin({"app", "update", app(), "--guard-open-api", "true"}).exit_code, 0);

  EXPECT_THAT(
      RunScript(app(), {"grow", "empty"}),
      ::testing::AllOf(::testing::ContainsRegex("grow is refused: 400 .*from 20 to 45 keys"),
                       ::testing::ContainsRegex("empty is refused: 400 .*from 1 to 0 keys")));
  EXPECT_THAT(Resolved(), ::testing::SizeIs(20));
  EXPECT_EQ(Resolved("", "prod"), (Values{{"only", "1"}}));
}

}  // namespace
}  // namespace serin::test

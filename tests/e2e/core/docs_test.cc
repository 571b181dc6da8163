// Runs the commands in the docs as they are written.

#include <regex>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "tests/support/manual.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

const std::filesystem::path kRepository = SERIN_SOURCE_DIR;

// The examples use the app `shop`, so each test has a stack of its own.
class DocsTest : public PrivateStackTest {
 protected:
  void Follow(const std::vector<std::string>& lines) {
    const std::string script = ScriptThatChecks(lines);
    const Outcome outcome = Bash(script);
    EXPECT_EQ(outcome.exit_code, 0) << script << outcome;
  }
};

TEST_F(DocsTest, TheReadmeTakesAChangeOutAndBack) {
  Follow(CodeIn("README.md", "sh"));
  EXPECT_THAT(Serin({"rollout", "show", "shop/dev", "1"}).out, ::testing::HasSubstr("rejected it"));
}

TEST_F(DocsTest, TheTutorialTakesAGrayReleaseAndRollsItBack) {
  Follow(CodeIn("docs/start/tutorial.md", "sh"));
  EXPECT_THAT(In("shop").History(), ::testing::SizeIs(3));
}

TEST_F(DocsTest, AColleagueIsLetIntoTheConsole) {
  Follow(CodeIn("docs/guides/console.md", "sh"));
  const Outcome signed_in = Bash(R"sh(
    curl --fail --noproxy '*' -H 'X-Serin-Console: 1' "$SERIN_PORTAL_URL/console/sign-in" \
      -d '{"user": "ada", "password": "a long enough password"}')sh");
  EXPECT_EQ(signed_in.exit_code, 0) << signed_in;
}

TEST_F(DocsTest, CurlPublishesAndReads) {
  In("shop").CreateApp();
  Follow(CodeIn("docs/reference/api.md", "sh", "With curl"));
  EXPECT_EQ(In("shop").History().at(0).message(), "From curl");
}

TEST_F(DocsTest, GrpcurlPublishesAndReads) {
  if (Bash("command -v grpcurl").exit_code != 0) GTEST_SKIP() << "grpcurl is not installed";
  In("shop").CreateApp();
  Follow(CodeIn("docs/reference/api.md", "sh", "With grpcurl"));
  EXPECT_EQ(In("shop").History().at(0).message(), "From grpcurl");
}

TEST_F(DocsTest, AnOperatorSteersInstancesAndStartsAShift) {
  Follow(CodeIn("docs/guides/registry.md", "sh"));

  In("shop").CreateApp();
  const Outcome started =
      Bash(absl::StrCat("serin rollout start shop/dev --file - <<'END'\n",
                        absl::StrJoin(CodeIn("docs/guides/registry.md", "yaml"), "\n"), "\nEND\n"));
  EXPECT_EQ(started.exit_code, 0) << started;
}

TEST_F(DocsTest, CurlSpeaksNacosApi) {
  std::vector<std::string> lines = CodeIn("docs/clients/nacos.md", "sh");
  for (std::string& line : lines) {
    absl::StrReplaceAll({{"127.0.0.1:8080", replica().http_address()}}, &line);
  }
  Follow(lines);
}

TEST(StageKindDocsTest, TheExampleIsTheKindThatSerinIsBuiltWith) {
  EXPECT_EQ(
      absl::StrJoin(CodeIn("docs/internals/stage-kinds.md", "cpp", "Adding a kind"), "\n") + "\n",
      Must(files::ReadFile(kRepository / "admin-service/rollout/stages/wait.cc")));
}

// These scripts build and start the tests themselves, so here they only show that they start.
// UpTest runs the `serin up` that deploy/up.sh ends in.
TEST(ReadmeScriptsTest, TakeTheOptionsThatTheReadmeShows) {
  const std::vector<std::string> lines = CodeIn("README.md", "console");
  ASSERT_FALSE(lines.empty());
  for (const std::string& line : lines) {
    std::smatch parts;
    ASSERT_TRUE(std::regex_search(line, parts, std::regex(R"(^(\S+) ?(--\S+)?)")));
    const Outcome help = RunProgram({kRepository / parts.str(1), "--help"});
    EXPECT_EQ(help.exit_code, 0) << help;
    EXPECT_THAT(help.out, ::testing::HasSubstr(parts.str(2)));
  }
}

}  // namespace
}  // namespace serin::test

#include "absl/strings/str_split.h"

#include "client/cli/commands/commands.h"
#include "client/cli/framework/help.h"
#include "client/cli/framework/parser.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class CliCommandLineTest : public ::testing::Test {
 protected:
  cli::CommandLine Parse(const std::vector<std::string>& words) {
    return cli::ParseCommandLine(serin_, words);
  }

  cli::Arguments ArgumentsOf(const std::vector<std::string>& words) {
    const cli::CommandLine line = Parse(words);
    Must(line.usage_error);
    return line.arguments;
  }

  std::string UsageErrorIn(const std::string& words) {
    return std::string(Parse(absl::StrSplit(words, ' ')).usage_error.message());
  }

  // The words after `serin`, as a shell would pass them.
  static std::vector<std::string> WordsOf(const std::string& example) {
    std::vector<std::string> words(1);
    bool quoted = false;
    for (const char c : example.substr(0, example.find(" >"))) {
      if (c == '"' || c == '\'') {
        quoted = !quoted;
      } else if (c == ' ' && !quoted) {
        words.emplace_back();
      } else {
        words.back() += c;
      }
    }
    return {words.begin() + 1, words.end()};
  }

  void CheckExamples(const cli::Command& command, const std::string& path) {
    EXPECT_THAT(cli::HelpFor(command, path), HasSubstr("Examples:\n  " + path));
    for (const std::string& example : command.examples) {
      EXPECT_THAT(Parse(WordsOf(example + " --json")).usage_error, IsOk()) << example;
    }
    for (const cli::Command& subcommand : command.subcommands) {
      CheckExamples(subcommand, path + " " + subcommand.name);
    }
  }

  cli::Command serin_ = cli::SerinCommand();
};

TEST_F(CliCommandLineTest, EveryCommandHasAnExampleThatParses) { CheckExamples(serin_, "serin"); }

TEST_F(CliCommandLineTest, GlobalOptionsStandAnywhere) {
  EXPECT_TRUE(ArgumentsOf({"--json", "app", "list"}).Has("--json"));
  EXPECT_EQ(ArgumentsOf({"app", "--context", "list", "list"}).Text("--context"), "list");
  EXPECT_FALSE(ArgumentsOf({"app", "list"}).Has("--json"));
}

TEST_F(CliCommandLineTest, ArgumentsArriveAsWritten) {
  EXPECT_THAT(ArgumentsOf({"unset", "a/b", "[x,y]", "get", "", "{}", "--", "--json"}).All("KEY"),
              ElementsAre("[x,y]", "get", "", "{}", "--json"));
  EXPECT_EQ(ArgumentsOf({"app", "create", "list"}).Text("APP"), "list");
  EXPECT_EQ(ArgumentsOf({"import", "a/b", "-"}).Text("FILE"), "-");
  EXPECT_EQ(ArgumentsOf({"publish", "-m", "[a,b]", "a/b"}).Text("--message"), "[a,b]");
  EXPECT_EQ(ArgumentsOf({"up", "--port-offset", "-100"}).Number("--port-offset"), -100);
}

TEST_F(CliCommandLineTest, AnOptionTakesOneValueAndLeavesTheNextWordAlone) {
  const cli::Arguments get = ArgumentsOf({"get", "--label", "x", "a/b", "--label=y", "key"});
  EXPECT_THAT(get.All("--label"), ElementsAre("x", "y"));
  EXPECT_EQ(get.Text("KEY"), "key");
  const cli::Arguments set = ArgumentsOf({"set", "a/b", "--comment=", "k=", "j=1"});
  EXPECT_THAT(set.All("--comment"), ElementsAre(""));
  EXPECT_THAT(set.All("KEY=VALUE"), ElementsAre("k=", "j=1"));
}

TEST_F(CliCommandLineTest, UsageErrorsAreNamed) {
  EXPECT_EQ(UsageErrorIn("pubish a/b"), "unknown command \"pubish\"");
  EXPECT_EQ(UsageErrorIn("publish"), "TARGET is missing");
  EXPECT_EQ(UsageErrorIn("rollback a/b why"), "unexpected argument \"why\"");
  EXPECT_EQ(UsageErrorIn("publish a/b --tokn=secret"), "unknown option \"--tokn\"");
  EXPECT_EQ(UsageErrorIn("rollback a/b --to 1 --to 2"), "--to is given more than once");
  EXPECT_EQ(UsageErrorIn("set a/b k=\xff"), "KEY=VALUE is not valid UTF-8");
  EXPECT_EQ(UsageErrorIn("branch rules a/b@c --clear --percent 5"),
            "--clear and --percent cannot be used together");
  EXPECT_THAT(UsageErrorIn("rollback a/b --to"), HasSubstr("--to"));
}

TEST_F(CliCommandLineTest, AGuardCannotBeLostToAnEmptyOrFalseValue) {
  EXPECT_EQ(UsageErrorIn("publish a/b --etag "), "--etag is empty");
  EXPECT_EQ(UsageErrorIn("rollback a/b --from 0"), "--from takes a whole number from 1, not \"0\"");
  EXPECT_THAT(UsageErrorIn("app delete shop --force=false"), HasSubstr("force"));
}

}  // namespace
}  // namespace serin::test

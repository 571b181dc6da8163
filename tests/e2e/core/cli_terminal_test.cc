#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "absl/strings/match.h"

#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// A program whose three standard streams are a terminal.
class TerminalSession {
 public:
  TerminalSession(const std::string& script, const RunOptions& options)
      : keyboard_(Must(files::OpenFile("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK))),
        terminal_(OpenOtherEnd(keyboard_)),
        process_(Must(Process::Start(
            {.arguments = {"bash", "-c", script}, .environment = options.environment}, terminal_,
            terminal_, terminal_))) {}

  // All that has been shown by the time that `text` is.
  std::string ScreenAt(const std::string& text) {
    const bool shown = Eventually([&] {
      std::array<char, 4096> block{};
      const ssize_t count = read(keyboard_.get(), block.data(), block.size());
      if (count > 0) screen_.append(block.data(), count);
      return absl::StrContains(screen_, text);
    });
    if (!shown) throw std::runtime_error("the terminal never showed " + text + ":\n" + screen_);
    return screen_;
  }

  // Types a line at the question, and returns the exit code.
  int Answer(const std::string& line) {
    const std::string typed = line + "\n";
    EXPECT_EQ(write(keyboard_.get(), typed.data(), typed.size()), std::ssize(typed));
    return process_.WaitForExit(kPatience).value_or(-1);
  }

 private:
  static files::Descriptor OpenOtherEnd(const files::Descriptor& keyboard) {
    if (unlockpt(keyboard.get()) != 0) throw std::runtime_error("cannot unlock the terminal");
    return Must(files::OpenFile(ptsname(keyboard.get()), O_RDWR | O_NOCTTY));
  }

  files::Descriptor keyboard_;
  files::Descriptor terminal_;
  Process process_;
  std::string screen_;
};

class CliTerminalTest : public CommandLineTest<StackTest> {
 protected:
  TerminalSession Type(const std::string& script) const {
    return {ForThisApp(script), AsUser({.environment = {{"TERM", "xterm"}, {"NO_COLOR", ""}}})};
  }
};

TEST_F(CliTerminalTest, DiffIsColouredUnlessAskedNotToBe) {
  Set({{"k", "1"}});
  EXPECT_THAT(Type("serin diff shop/dev").ScreenAt("--etag"), HasSubstr("\x1b[32m+k=1\x1b[0m"));
  EXPECT_THAT(Type("NO_COLOR=1 serin diff shop/dev").ScreenAt("--etag"),
              AllOf(HasSubstr("+k=1"), Not(HasSubstr("\x1b"))));
}

TEST_F(CliTerminalTest, AValueCannotSteerTheTerminalButReachesAPipeWhole) {
  Release({{"k", "\x1b[2Jend"}});
  EXPECT_EQ(Type("serin get shop/dev k").ScreenAt("end\r\n"), "\\u001b[2Jend\r\n");
  EXPECT_EQ(Out("serin get shop/dev k"), "\x1b[2Jend\n");
}

TEST_F(CliTerminalTest, PublishShipsOnlyWhatItShowed) {
  Set({{"k", "reviewed"}});
  TerminalSession overtaken = Type("serin publish shop/dev");
  EXPECT_THAT(overtaken.ScreenAt("[y/N]"), HasSubstr("+k=reviewed"));
  Set({{"k", "later"}});
  EXPECT_EQ(overtaken.Answer("y"), 1);
  EXPECT_TRUE(History().empty());

  TerminalSession again = Type("serin publish shop/dev");
  again.ScreenAt("[y/N]");
  EXPECT_EQ(again.Answer("y"), 0);
  EXPECT_EQ(Resolved(), (Values{{"k", "later"}}));
}

TEST_F(CliTerminalTest, TwoRespondersDoNotRollBackTwice) {
  for (const char* value : {"1", "2", "3"}) Release({{"k", value}});
  TerminalSession first = Type("serin rollback shop/dev");
  TerminalSession second = Type("serin rollback shop/dev");
  EXPECT_THAT(first.ScreenAt("[y/N]"), AllOf(HasSubstr("-k=3"), HasSubstr("+k=2")));
  second.ScreenAt("[y/N]");
  EXPECT_EQ(first.Answer("y"), 0);
  EXPECT_EQ(second.Answer("y"), 1);
  EXPECT_EQ(Resolved(), (Values{{"k", "2"}}));
}

TEST_F(CliTerminalTest, PromoteShipsOnlyTheBranchReleaseThatItShowed) {
  Release({{"k", "1"}});
  StartGray({{"k", "2"}}, "percent: 10");
  TerminalSession promote = Type("serin branch promote shop/dev@gray");
  EXPECT_THAT(promote.ScreenAt("[y/N]"), AllOf(HasSubstr("-k=1"), HasSubstr("+k=2")));
  Release({{"k", "3"}}, "@gray");
  EXPECT_EQ(promote.Answer("y"), 1);
  EXPECT_EQ(Resolved(), (Values{{"k", "1"}}));
}

TEST_F(CliTerminalTest, NothingIsLostWithoutAYes) {
  Set({{"k", "1"}});
  CreateBranch();
  for (const char* command :
       {"serin app delete shop", "serin discard shop/dev", "serin branch abandon shop/dev@gray"}) {
    TerminalSession session = Type(command);
    session.ScreenAt("[y/N]");
    EXPECT_EQ(session.Answer(""), 1) << command;
  }
  EXPECT_EQ(DraftValues(), (Values{{"k", "1"}}));
  EXPECT_THAT(Type("serin app delete shop --yes").ScreenAt("Deleted"), Not(HasSubstr("[y/N]")));
}

TEST_F(CliTerminalTest, LoginDoesNotShowTheToken) {
  TerminalSession login = Type("serin login");
  login.ScreenAt("Token for");
  EXPECT_EQ(login.Answer(stack().token()), 0);
  EXPECT_THAT(login.ScreenAt("Logged in"), Not(HasSubstr(stack().token())));
}

}  // namespace
}  // namespace serin::test

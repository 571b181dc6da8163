#include <csignal>
#include <ranges>

#include "client/stack/port.h"
#include "tests/e2e/clients/sdk_support.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

template <typename Base>
class WithAgent : public WithSdk<Base> {
 protected:
  std::string Target(const std::string& ns = "application") const {
    return this->app() + "/dev/default/" + ns;
  }

  void ReleaseFile(const std::string& ns, const std::string& text) const {
    this->Import(text, "dev/default/" + ns);
    this->Publish("dev/default/" + ns);
    this->AwaitReplicas();
  }

  Program StartAgent(Arguments arguments) const {
    this->AwaitReplicas();
    arguments.insert(arguments.begin(), {BuiltProgram("serin"), "agent"});
    return Program(std::move(arguments), this->AsUser({.environment = {{"XDG_CACHE_HOME", ""}}}));
  }

  Outcome Run(Arguments arguments) const {
    return this->Serin(std::move(arguments), {.environment = {{"XDG_CACHE_HOME", ""}}});
  }

  std::string Content(const std::string& name) const {
    return stack::ReadFile(this->scratch() / name).value_or(kMissing);
  }

  void AwaitContent(const std::string& name, const std::string& content) const {
    WaitUntil(name + " holds " + content, [&] { return Content(name) == content; });
  }
};

using AgentTest = WithAgent<StackTest>;
using AgentOutageTest = WithAgent<PrivateStackTest>;

TEST_F(AgentTest, NginxReloadsAGoodFileAndKeepsAnsweringThroughABrokenOne) {
  const stack::Port port = Must(stack::Port::Reserve(0));
  const auto answering = [&](const std::string& directive) {
    std::string temporary_paths;
    for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
      absl::StrAppend(&temporary_paths, kind, "_temp_path temporary; ");
    }
    return absl::StrCat("daemon off; pid nginx.pid; error_log stderr; events {}\n",
                        "http { access_log off; ", temporary_paths, "\n  server { listen ",
                        port.address(), "; ", directive, "; } }\n");
  };
  const auto answer = [&] {
    return RunProgram({"curl", "--silent", "--noproxy", "*", "http://" + port.address()}).out;
  };
  const std::string nginx = absl::StrCat("/usr/sbin/nginx -e stderr -p ", scratch().native());
  const std::string file = WriteFile("nginx.conf", answering("return 200 zero"));
  const Program server({"/bin/sh", "-c", absl::StrCat("exec ", nginx, " -c ", file)});
  WaitUntil("nginx answers", [&] { return answer() == "zero"; });

  CreateNamespace("nginx.txt");
  ReleaseFile("nginx.txt", answering("return 200 one"));
  const Program agent =
      StartAgent({Target("nginx.txt"), "--out", file, "--client-id", "edge-1", "--check",
                  nginx + " -t -c {}", "--reload", nginx + " -s reload -c {}"});
  WaitUntil("nginx is reloaded", [&] { return answer() == "one"; });

  ReleaseFile("nginx.txt", answering("retrun 200 two"));
  AwaitListed("unknown directive", Target("nginx.txt"));
  const std::string listed = Serin({"clients", Target("nginx.txt")}).out;
  EXPECT_THAT(listed, HasSubstr("edge-1"));
  EXPECT_THAT(listed, HasSubstr("unknown directive \"retrun\""));
  EXPECT_EQ(Content("nginx.conf"), answering("return 200 one"));
  EXPECT_TRUE(Eventually([&] { return answer() == "one"; }));

  ReleaseFile("nginx.txt", answering("return 200 three"));
  WaitUntil("nginx is reloaded again", [&] { return answer() == "three"; });
  AwaitListed("STATE_APPLIED", Target("nginx.txt"));
}

TEST_F(AgentTest, PublishWaitsForTheCheckAndShowsItsOutput) {
  Release({{"mode", "good"}});
  const Program agent =
      StartAgent({Target(), "--out", "out", "--check",
                  "! grep bad {} || { until [ -e go ]; do sleep 0.02; done; false; }"});
  AwaitListed("STATE_APPLIED", Target());

  Set({{"mode", "bad"}});
  Program publish({BuiltProgram("serin"), "publish", Target(), "--wait"}, AsUser());
  AwaitListed("STATE_DELIVERED", Target());
  WriteFile("go", "");
  const Outcome outcome = publish.Wait();
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err,
              HasSubstr("rejected it: --check exited with code 1\n        mode=bad\n"));
}

TEST_F(AgentTest, OnceReloadsOnlyForAChangeAndFailsOnARejection) {
  const Arguments once = {
      "agent", Target(), "--out", "out", "--once", "--reload", "echo >> reloads; ! grep bad {}"};
  EXPECT_THAT(Run(once).err, HasSubstr("nothing is published"));
  EXPECT_EQ(Content("out"), kMissing);

  Release({{"mode", "$(touch injected)"}});
  AwaitReplicas();
  EXPECT_THAT(Run(once).out, HasSubstr("Wrote out from release 1"));
  EXPECT_THAT(Run(once).out, HasSubstr("Already current"));
  EXPECT_EQ(Content("reloads"), "\n");

  Release({{"mode", "bad"}});
  AwaitReplicas();
  const Outcome rejected = Run(once);
  EXPECT_EQ(rejected.exit_code, 1);
  EXPECT_THAT(rejected.err, HasSubstr("mode=bad"));
  EXPECT_EQ(Content("out"), "mode=$(touch injected)\n");
  EXPECT_EQ(Content("injected"), kMissing);
}

TEST_F(AgentTest, AnotherProgramsEditIsUndoneAndSigtermEndsItCleanly) {
  Release({{"a", "1"}});
  Program agent = StartAgent({Target(), "--out", "out"});
  agent.WaitForOutput("Wrote");
  WriteFile("out", "edited");
  AwaitContent("out", "a=1\n");
  agent.Signal(SIGTERM);
  EXPECT_EQ(agent.Wait().exit_code, 0);
}

TEST_F(AgentTest, AReloadThatACrashCutShortIsRunAgain) {
  Release({{"a", "1"}});
  WriteFile("out", "old");
  Program crashing = StartAgent({Target(), "--out", "out", "--reload", "kill -KILL $PPID"});
  ASSERT_EQ(crashing.Wait().exit_code, 128 + SIGKILL);

  EXPECT_EQ(
      Run({"agent", Target(), "--out", "out", "--once", "--reload", "cp {} reloaded"}).exit_code,
      0);
  EXPECT_EQ(Content("reloaded"), "a=1\n");
}

TEST_F(AgentTest, RunGivesValuesAsTheyAreAndTheProgramsExitStatus) {
  const std::string value = "$(touch injected) 'a'\n\"b\" é";
  Release({{"db.pool-size", value}, {"HOME", "/from/serin"}});
  AwaitReplicas();
  EXPECT_EQ(Run({"run", Target(), "--", "printenv", "db.pool-size", "HOME"}).out,
            value + "\n/from/serin\n");
  EXPECT_EQ(
      Run({"run", Target(), "--upper", "--prefix", "X_", "--", "printenv", "X_DB_POOL_SIZE"}).out,
      value + "\n");
  EXPECT_EQ(Run({"run", Target(), "--", "printf", "%s|", "--json", "", "[a,b]", "--", "run"}).out,
            "--json||[a,b]|--|run|");
  EXPECT_EQ(Run({"run", Target(), "--", "sh", "-c", "exit 7"}).exit_code, 7);
  EXPECT_THAT(Run({"run", Target(), "--", "no-such-program"}).err, HasSubstr("cannot run"));
  EXPECT_EQ(Content("injected"), kMissing);
}

TEST_F(AgentTest, RunStartsNothingWithKeysThatCannotBeVariables) {
  Release({{"a.b", "1"}, {"a-b", "2"}});
  AwaitReplicas();
  const Outcome outcome = Run({"run", Target(), "--upper", "--", "echo", "started"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("would both be the variable"));
}

TEST_F(AgentTest, WithConfigNeitherNeedsAPortalOrAToken) {
  Release({{"a", "1"}});
  const std::string key = Serin({"key", "create", app() + "/dev"}).out;
  AwaitReplicas();
  const RunOptions bare{
      .environment = {{"HOME", scratch()}, {"XDG_CACHE_HOME", ""}, {"SERIN_ACCESS_KEY", key}},
      .directory = scratch()};
  const std::string serin = BuiltProgram("serin");
  const std::string config = "--config=" + replica().address();
  EXPECT_EQ(RunProgram({serin, "run", Target(), config, "--", "printenv", "a"}, bare).out, "1\n");
  EXPECT_EQ(RunProgram({serin, "agent", Target(), config, "--out", "out", "--once"}, bare)
                .err.find("warning"),
            std::string::npos);
  EXPECT_EQ(Content("out"), "a=1\n");
}

TEST_F(AgentOutageTest, BothStartWithEverythingDownAndTheAgentCatchesUp) {
  Release({{"a", "1"}});
  AwaitReplicas();
  ASSERT_EQ(Run({"run", Target(), "--", "true"}).exit_code, 0);
  for (stack::Server& server : std::views::reverse(stack().servers())) server.Stop();

  EXPECT_EQ(Run({"run", Target(), "--", "printenv", "a"}).out, "1\n");
  const Program agent({BuiltProgram("serin"), "agent", Target(), "--out", "out"},
                      AsUser({.environment = {{"XDG_CACHE_HOME", ""}}}));
  AwaitContent("out", "a=1\n");

  StartAll();
  Release({{"a", "2"}});
  AwaitContent("out", "a=2\n");
}

}  // namespace
}  // namespace serin::test

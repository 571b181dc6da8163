#include <csignal>
#include <optional>
#include <ranges>

#include "absl/strings/match.h"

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
    return files::ReadFile(this->scratch() / name).value_or(kMissing);
  }

  void AwaitContent(const std::string& name, const std::string& content) const {
    WaitUntil(name + " holds " + content, [&] { return Content(name) == content; });
  }
};

using AgentTest = WithAgent<StackTest>;
using AgentOutageTest = WithAgent<PrivateStackTest>;

TEST_F(AgentTest, ItIsAlsoAProgramWithoutTheOtherCommandsLibraries) {
  Release({{"timeout", "30"}});
  AwaitReplicas();
  const Program agent({BuiltProgram("serin-agent"), Target(), "--out", "app.properties", "--config",
                       replica().address()},
                      AsUser({.environment = {{"SERIN_PORTAL", ""}, {"SERIN_TOKEN", ""}}}));

  AwaitContent("app.properties", "timeout=30\n");
  Release({{"timeout", "5"}});
  AwaitContent("app.properties", "timeout=5\n");
  for (const char* library : {"libmariadb", "libzip", "libcurl"}) {
    EXPECT_THAT(RunProgram({"ldd", BuiltProgram("serin")}).out, HasSubstr(library));
    EXPECT_THAT(RunProgram({"ldd", BuiltProgram("serin-agent")}).out,
                ::testing::Not(HasSubstr(library)));
  }
}

class NginxAgentTest : public AgentTest {
 protected:
  std::string Answering(const std::string& directive) const {
    std::string temporary_paths;
    for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
      absl::StrAppend(&temporary_paths, kind, "_temp_path temporary; ");
    }
    return absl::StrCat("daemon off; pid nginx.pid; error_log stderr; events {}\n",
                        "http { access_log off; ", temporary_paths, "\n  server { listen ",
                        port_.address(), "; ", directive, "; } }\n");
  }

  void AwaitAnswer(const std::string& text) const {
    WaitUntil("nginx answers " + text, [&] {
      return RunProgram({"curl", "--silent", "--noproxy", "*", "http://" + port_.address()}).out ==
             text;
    });
  }

  // As docs/clients/agent.md has it: the agent first, and nginx on the file that it writes.
  void SetUp() override {
    AgentTest::SetUp();
    const std::string nginx = absl::StrCat("/usr/sbin/nginx -e stderr -p ", scratch().native());
    const std::string file = scratch() / "nginx.conf";
    const std::string reload = ShellWord(SERIN_SOURCE_DIRECTORY "/examples/nginx/reload.sh");
    CreateNamespace("nginx.txt");
    ReleaseFile("nginx.txt", Answering("return 200 one"));
    agent_.emplace(
        StartAgent({Target("nginx.txt"), "--out", file, "--client-id", "edge-1", "--check",
                    nginx + " -t -c {}", "--reload", reload + " nginx.pid 5"}));
    AwaitListed("STATE_APPLIED", Target("nginx.txt"));
    nginx_.emplace(Arguments{"/bin/sh", "-c", absl::StrCat("exec ", nginx, " -c ", file)});
    AwaitAnswer("one");
  }

  Outcome PublishAndWait(const std::string& directive) const {
    Import(Answering(directive), "dev/default/nginx.txt");
    return Serin({"publish", Target("nginx.txt"), "--wait"});
  }

 private:
  stack::Port port_ = Must(stack::Port::Reserve(0));
  std::optional<Program> agent_;
  std::optional<Program> nginx_;
};

TEST_F(NginxAgentTest, NginxReloadsAGoodFileAndKeepsAnsweringThroughABrokenOne) {
  EXPECT_EQ(PublishAndWait("retrun 200 two").exit_code, 1);
  const std::string listed = Serin({"clients", Target("nginx.txt")}).out;
  EXPECT_THAT(listed, HasSubstr("edge-1"));
  EXPECT_THAT(listed, HasSubstr("unknown directive \"retrun\""));
  EXPECT_THAT(listed, HasSubstr("--check exited with code 1 | "));
  EXPECT_EQ(Content("nginx.conf"), Answering("return 200 one"));
  AwaitAnswer("one");

  EXPECT_EQ(PublishAndWait("return 200 three").exit_code, 0);
  AwaitAnswer("three");
}

TEST_F(NginxAgentTest, AFileThatPassesTheCheckButNeedsABusyPortIsRejected) {
  const Outcome outcome = PublishAndWait("listen " + replica().http_address() + "; return 200 two");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("nginx did not take the file"));
  EXPECT_EQ(Content("nginx.conf"), Answering("return 200 one"));
  AwaitAnswer("one");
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

// In a process of its own, since any other use of gRPC would read the pings' answers for it.
TEST_F(AgentTest, ACommandThatOutlastsSeveralKeepAlivePingsKeepsTheStream) {
  Release({{"mode", "quick"}});
  Program agent = StartAgent(
      {Target(), "--out", "out", "--timeout", "2m", "--check", "grep quick {} || sleep 35"});
  AwaitListed("STATE_APPLIED", Target());

  Set({{"mode", "slow"}});
  const Outcome outcome = Serin({"publish", Target(), "--wait"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_EQ(Content("out"), "mode=slow\n");
  AwaitListed("STATE_APPLIED", Target());
  // Neither a second stream nor gRPC's complaints about late answers.
  EXPECT_THAT(agent.err(), ::testing::MatchesRegex("following the config service at [0-9.:]+\n"));
}

TEST_F(AgentTest, OnceReloadsOnlyForAChangeAndFailsOnARejection) {
  const Arguments once = {
      "agent", Target(), "--out", "out", "--once", "--reload", "echo >> reloads; ! grep bad {}"};
  EXPECT_THAT(Run(once).err,
              HasSubstr("error: nothing is published for application of " + app() + "/dev;"));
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
  EXPECT_THAT(rejected.err, HasSubstr("exited with code 1 | mode=bad"));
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
  EXPECT_EQ(Run({"run", Target(), "--allow", "HOME", "--", "printenv", "db.pool-size", "HOME"}).out,
            value + "\n/from/serin\n");
  EXPECT_EQ(
      Run({"run", Target(), "--upper", "--prefix", "X_", "--", "printenv", "X_DB_POOL_SIZE"}).out,
      value + "\n");
  Unset("HOME");
  Publish();
  AwaitReplicas();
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

TEST_F(AgentTest, TheConfigServiceOfAnotherEnvironmentIsRefused) {
  Release({{"from", "dev"}});
  AwaitReplicas();
  const std::string prod = app() + "/prod";
  const std::string config = "--config=" + replica().address();
  for (const Outcome& outcome :
       {Run({"agent", prod, config, "--out", "out"}),
        Run({"agent", prod, config, "--out", "out", "--once"}),
        Run({"run", prod, config, "--", "printenv", "from"}), Run({"watch", prod, config}),
        Serin({"run", prod, "--", "printenv", "from"},
              {.environment = {{"SERIN_CONFIG", replica().address()}, {"SERIN_ENV", "dev"}}})}) {
    EXPECT_EQ(outcome.exit_code, 1) << outcome;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(R"(serves environment "dev", not "prod")"));
  }
  EXPECT_EQ(Content("out"), kMissing);
}

TEST_F(AgentTest, AUrlForTheConfigServiceIsAnsweredWithItsUsualPort) {
  const std::string config = "--config=http://" + replica().http_address();
  for (const Outcome& outcome :
       {Run({"run", Target(), config, "--", "true"}), Run({"watch", Target(), config})}) {
    EXPECT_THAT(outcome.err, HasSubstr("such as 127.0.0.1:9080"));
  }
}

TEST_F(AgentTest, ARefusedKeyIsNotTakenForAnOutage) {
  Release({{"a", "1"}});
  AwaitReplicas();
  const std::vector<Arguments> commands = {{"agent", Target(), "--out", "out", "--once"},
                                           {"run", Target(), "--", "true"}};
  for (const Arguments& command : commands) ASSERT_EQ(Run(command).exit_code, 0);
  ASSERT_EQ(Serin({"key", "create", app() + "/dev"}).exit_code, 0);
  AwaitReplicas();
  for (const Arguments& command : commands) {
    const Outcome outcome = Run(command);
    EXPECT_EQ(outcome.exit_code, 1) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr("SERIN_ACCESS_KEY"));
  }
}

TEST_F(AgentTest, EachFileHasItsOwnLastGoodRelease) {
  const Arguments strict = {"agent",  Target(),  "--out",        "strict",
                            "--once", "--check", "! grep bad {}"};
  Release({{"mode", "good"}});
  AwaitReplicas();
  ASSERT_EQ(Run(strict).exit_code, 0);
  Release({{"mode", "bad"}});
  AwaitReplicas();
  ASSERT_EQ(Run({"agent", Target(), "--out", "lenient", "--once"}).exit_code, 0);
  ASSERT_EQ(Run({"run", Target(), "--", "true"}).exit_code, 0);

  std::filesystem::remove(scratch() / "strict");
  EXPECT_EQ(Run(strict).exit_code, 1);
  EXPECT_EQ(Content("strict"), "mode=good\n");
}

TEST_F(AgentTest, WhatAReloadStartsCanStillWriteAfterTheAgentHasGone) {
  Release({{"a", "1"}});
  AwaitReplicas();
  const std::string daemon =
      "timeout 60 sh -c 'until [ -e go ]; do sleep 0.02; done; seq 100000 && echo yes > wrote' &";
  ASSERT_EQ(Run({"agent", Target(), "--out", "out", "--once", "--reload", daemon}).exit_code, 0);
  WriteFile("go", "");
  AwaitContent("wrote", "yes\n");
}

TEST_F(AgentTest, RunKeepsSerinsSecretsFromTheProgram) {
  Release({{"a", "1"}});
  AwaitReplicas();
  const Outcome outcome = Serin({"run", Target(), "--", "env"},
                                {.environment = {{"XDG_CACHE_HOME", ""},
                                                 {"SERIN_DATABASE_URL", "postgresql://secret"},
                                                 {"SERIN_ACCESS_KEY", "secret"}}});
  EXPECT_TRUE(absl::StrContains(outcome.out, "SERIN_PORTAL=")) << outcome.err;
  for (const char* secret : {"SERIN_TOKEN=", "SERIN_DATABASE_URL=", "SERIN_ACCESS_KEY="}) {
    EXPECT_FALSE(absl::StrContains(outcome.out, secret)) << secret;
  }
}

TEST_F(AgentOutageTest, BothStartWithEverythingDownAndTheAgentCatchesUp) {
  Release({{"a", "1"}});
  AwaitReplicas();
  ASSERT_EQ(Run({"run", Target(), "--", "true"}).exit_code, 0);
  ASSERT_EQ(Run({"agent", Target(), "--out", "out", "--once"}).exit_code, 0);
  std::filesystem::remove(scratch() / "out");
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

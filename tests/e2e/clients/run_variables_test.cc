// Which variables a publisher can set through `serin run`, or a file that the agent writes.

#include "tests/e2e/clients/sdk_support.h"
#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class RunVariablesTest : public CommandLineTest<WithSdk<StackTest>> {
 protected:
  void Serve(const Values& values) const {
    Release(values);
    AwaitReplicas();
  }

  static std::string RunWith(const std::string& rest) {
    return "SERIN_CACHE_NAME=one serin run shop/dev --cache-dir cache " + rest;
  }
};

TEST_F(RunVariablesTest, AReservedNameStartsNothingUntilTheCommandLineAllowsIt) {
  Serve({{"JAVA_TOOL_OPTIONS", "-Xmx1g"}, {"https_proxy", ""}});

  EXPECT_THAT(
      Refusal(RunWith("-- echo started")),
      AllOf(HasSubstr("JAVA_TOOL_OPTIONS"), HasSubstr("https_proxy"), HasSubstr("--allow")));
  EXPECT_THAT(Refusal(RunWith("--allow JAVA_TOOL_OPTIONS -- echo started")),
              HasSubstr("https_proxy"));
  EXPECT_EQ(
      Out(RunWith("--allow JAVA_TOOL_OPTIONS --allow https_proxy -- printenv JAVA_TOOL_OPTIONS")),
      "-Xmx1g\n");
}

TEST_F(RunVariablesTest, TheNameIsJudgedAsTheProgramWouldGetIt) {
  Serve({{"node.options", "--no-warnings"}, {"path", "/srv"}, {"PRELOAD", ""}});

  EXPECT_EQ(Out(RunWith("-- printenv path")), "/srv\n");
  EXPECT_THAT(Refusal(RunWith("--upper -- echo started")),
              AllOf(HasSubstr("NODE_OPTIONS"), HasSubstr("\"PATH")));
  EXPECT_THAT(Refusal(RunWith("--prefix LD_ -- echo started")), HasSubstr("LD_PRELOAD"));
  EXPECT_EQ(Out(RunWith("--upper --prefix APP_ -- printenv APP_PATH")), "/srv\n");
}

TEST_F(RunVariablesTest, ALaterReleaseIsRejectedAndTheLastGoodOneStartsTheProgram) {
  Serve({{"pool", "8"}});
  Out(RunWith("-- true"));
  Serve({{"pool", "9"}, {"LD_PRELOAD", "missing.so"}});

  const Outcome outcome = Attempt(RunWith("-- sh -c 'echo $pool $LD_PRELOAD'"));

  EXPECT_EQ(outcome.out, "8\n");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("rejected a release"), HasSubstr("LD_PRELOAD")));
}

TEST_F(RunVariablesTest, TheCacheIsHeldToTheSameRule) {
  Serve({{"PYTHONPATH", "/srv"}});
  Out(RunWith("--allow PYTHONPATH -- true"));

  EXPECT_THAT(Refusal(RunWith("--config " + DeadAddress() + " -- echo started")),
              AllOf(HasSubstr("rejected the cache"), HasSubstr("PYTHONPATH")));
  EXPECT_EQ(
      Out(RunWith("--config " + DeadAddress() + " --allow PYTHONPATH -- printenv PYTHONPATH")),
      "/srv\n");
}

TEST_F(RunVariablesTest, AnAgentRejectsOneInAnEnvFileAndGoesOn) {
  Serve({{"POOL", "8"}});
  Program agent = InBackground("serin agent shop/dev --cache-dir cache --out app.env");
  AwaitListed("STATE_APPLIED", app() + "/dev");

  Serve({{"LD_PRELOAD", "missing.so"}});

  AwaitListed("LD_PRELOAD", app() + "/dev");
  EXPECT_EQ(Out("cat app.env"), "POOL=8\n");
  const std::string once = "serin agent shop/dev --cache-dir cache --once --out ";
  EXPECT_THAT(Out(once + "b.env --allow LD_PRELOAD; cat b.env"), HasSubstr("LD_PRELOAD="));
  Out("mkdir environment.d; touch vars c.env; ln -s vars link.env; ln -s c.env link");
  for (const char* name : {"env", ".envrc", ".env_prod", "env-file", "env.list", "shop.ENV.prod",
                           "environment.d/shop.conf", "link.env", "link"}) {
    EXPECT_THAT(Refusal(once + name), HasSubstr("LD_PRELOAD")) << name;
  }
  EXPECT_THAT(Out(once + "env.properties; cat env.properties"), HasSubstr("LD_PRELOAD="));
  Unset("LD_PRELOAD");
  Serve({{"POOL", "9"}});
  WaitUntil("it writes the next", [&] { return Out("cat app.env") == "POOL=9\n"; });
}

TEST_F(RunVariablesTest, EachFamilyIsReservedAndOrdinarySettingsAreNot) {
  Serve({{"DATABASE_URL", "1"},
         {"NODE_ENV", "1"},
         {"GOMAXPROCS", "1"},
         {"TZ", "UTC"},
         {"LANG", "C"},
         {"PORT", "1"},
         {"TRUST_PROXY", "1"},
         {"GOOGLE_PROJECT", "1"},
         {"LDAP_URL", "1"},
         {"home", "1"}});
  EXPECT_EQ(Out(RunWith("-- printenv PORT")), "1\n");

  for (const char* name : {"LD_AUDIT",
                           "GLIBC_TUNABLES",
                           "GCONV_PATH",
                           "HOME",
                           "BASH_ENV",
                           "BASH_FUNC_ls%%",
                           "PS4",
                           "_JAVA_OPTIONS",
                           "JDK_JAVA_OPTIONS",
                           "CATALINA_OPTS",
                           "CLASSPATH",
                           "PYTHONSTARTUP",
                           "NODE_EXTRA_CA_CERTS",
                           "npm_config_script_shell",
                           "RUBYOPT",
                           "PERL5OPT",
                           "GODEBUG",
                           "DOTNET_STARTUP_HOOKS",
                           "GIT_SSH_COMMAND",
                           "SSL_CERT_FILE",
                           "REQUESTS_CA_BUNDLE",
                           "HTTP_PROXY",
                           "SERIN_CONFIG"}) {
    Serve({{name, "1"}});
    EXPECT_THAT(Notes(RunWith("-- true")), HasSubstr(absl::StrCat("would set \\\"", name)));
    Unset(name);
  }
}

}  // namespace
}  // namespace serin::test

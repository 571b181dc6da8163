// What the SDK and the agent do with secrets on disk, and with a config service that refuses them.

#include "absl/strings/match.h"
#include "nlohmann/json.hpp"

#include "client/cpp/cache_file.h"
#include "tests/e2e/clients/sdk_support.h"
#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

template <typename Base>
class WithClientSecrets : public CommandLineTest<WithSdk<Base>> {
 protected:
  std::string NewAccessKey() const {
    return std::string(
        absl::StripAsciiWhitespace(this->Out("serin key create shop/dev --mode observe")));
  }

  void PublishPassword(const std::string& flags = "") const {
    this->Out("echo hunter2 | serin secret set shop/dev password; serin publish shop/dev " + flags);
    this->AwaitReplicas();
  }

  // Of the test's only client.
  std::filesystem::path CachePath() const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(this->scratch())) {
      if (entry.path().filename() == "application.cache") return entry.path();
    }
    return {};
  }
  std::string Cached() const { return files::ReadFile(CachePath()).value_or(""); }
  bool CacheIsEncrypted() const { return absl::StartsWith(Cached(), "serin-cache 2 "); }

  // As a library that knows nothing of secrets writes it.
  void WritePlainCache(const std::string& view_id, const Values& values) const {
    const std::string body = nlohmann::json{
        {"viewId", view_id},
        {"revision", 1},
        {"releases", nlohmann::json::array()},
        {"values", values}}.dump();
    Must(files::WritePrivateFile(
        CachePath(), absl::StrCat("serin-cache 1 ", sdk::Fingerprint(body), "\n", body)));
  }

  // The same client where nothing answers. Its environment names its cache.
  sdk::Options InAnOutage(sdk::Options options) const {
    options.addresses = {this->DeadAddress()};
    return options;
  }
  sdk::Options WithKey(const std::string& key) const {
    return this->Options({.access_key = key, .environment = "dev"});
  }

  std::string OutputFile() const {
    return files::ReadFile(this->scratch() / "out").value_or(kMissing);
  }
  void AwaitOutputFile(const std::string& content) const {
    WaitUntil("the agent writes " + content, [&] { return OutputFile() == content; });
  }
  static void AwaitRefusal(const sdk::Client& config) {
    WaitUntil("it is refused",
              [&] { return config.connection().refusal == sdk::Refusal::kAccessKey; });
  }
};

using CachedSecretTest = WithClientSecrets<StackTest>;
using RefusedClientTest = WithClientSecrets<StackTest>;
using ClosedEnvironmentClientTest = WithClientSecrets<PrivateStackTest>;

TEST_F(CachedSecretTest, ItIsEncryptedAndOpensOnlyWithTheKeyOrAsThePreviousOne) {
  const std::string old_key = NewAccessKey();
  const std::string new_key = NewAccessKey();
  PublishPassword();
  ASSERT_EQ(sdk::Client(WithKey(old_key)).GetString("password"), "hunter2");
  const std::string file = Cached();
  EXPECT_THAT(file, AllOf(Not(HasSubstr("hunter2")), Not(HasSubstr(old_key))));
  EXPECT_EQ(sdk::Client(InAnOutage(WithKey(old_key))).GetString("password"), "hunter2");

  std::string logged;
  sdk::Options rotated = WithKey(new_key);
  rotated.logger = [&logged](sdk::LogLevel /*level*/, std::string_view line) { logged += line; };
  EXPECT_EQ(sdk::Client(InAnOutage(rotated)).source(), sdk::Source::kNone);
  EXPECT_THAT(logged,
              AllOf(HasSubstr("another access key"), HasSubstr("SERIN_PREVIOUS_ACCESS_KEY")));
  EXPECT_EQ(sdk::Client(InAnOutage(WithKey(""))).source(), sdk::Source::kNone);
  rotated.previous_access_key = old_key;
  EXPECT_EQ(sdk::Client(InAnOutage(rotated)).GetString("password"), "hunter2");
  EXPECT_EQ(Cached(), file);

  // Once a replica has taken the new key, the cache moves to it, with no new release.
  EXPECT_EQ(sdk::Client(rotated).source(), sdk::Source::kRemote);
  EXPECT_EQ(sdk::Client(InAnOutage(WithKey(new_key))).GetString("password"), "hunter2");
  EXPECT_EQ(sdk::Client(InAnOutage(WithKey(old_key))).source(), sdk::Source::kNone);
}

TEST_F(CachedSecretTest, AChangedByteIsFoundEvenUnderAMatchingChecksum) {
  const sdk::Options options = WithKey(NewAccessKey());
  PublishPassword();
  ASSERT_EQ(sdk::Client(options).source(), sdk::Source::kRemote);
  const std::string whole = Cached().substr(Cached().find('\n') + 1);
  std::string altered = whole;
  altered.back() ^= 1;

  for (const std::string& body : {altered, whole.substr(0, 5), whole}) {
    Must(files::WritePrivateFile(
        CachePath(), absl::StrCat("serin-cache 2 ", sdk::Fingerprint(body), "\n", body)));
    EXPECT_EQ(sdk::Client(InAnOutage(options)).source(),
              body == whole ? sdk::Source::kCache : sdk::Source::kNone);
  }
}

TEST_F(CachedSecretTest, ACacheWithoutSecretsOutlastsAnyRotation) {
  Release({{"pool", "8"}});
  const sdk::Options options = WithKey(NewAccessKey());
  // One that does not say whether it has secrets is encrypted only until a replica does.
  const std::string view_id = sdk::Client(options).namespaces().front().view_id;
  WritePlainCache(view_id, {{"pool", "8"}});
  ASSERT_EQ(sdk::Client(options).source(), sdk::Source::kRemote);

  EXPECT_EQ(sdk::Client(InAnOutage(WithKey("another"))).GetInt("pool"), 8);
}

TEST_F(CachedSecretTest, APlainCacheOpensAndIsEncryptedEvenInAnOutage) {
  const sdk::Options options = WithKey(NewAccessKey());
  PublishPassword();
  const std::string view_id = sdk::Client(options).namespaces().front().view_id;
  WritePlainCache(view_id, {{"password", "hunter2"}});
  const std::filesystem::path abandoned = CachePath().native() + ".123.serin-new";
  std::filesystem::copy_file(CachePath(), abandoned);
  std::filesystem::last_write_time(
      abandoned, std::filesystem::last_write_time(abandoned) - std::chrono::hours(1));

  EXPECT_EQ(sdk::Client(InAnOutage(options)).GetString("password"), "hunter2");

  EXPECT_THAT(Cached(), Not(HasSubstr("hunter2")));
  EXPECT_FALSE(files::Exists(abandoned));
  EXPECT_EQ(sdk::Client(InAnOutage(options)).GetString("password"), "hunter2");
}

TEST_F(CachedSecretTest, AMarkReachesTheCacheOfARunningClientAndOfOneThatWasAway) {
  Release({{"password", "hunter2"}});
  const sdk::Options options = WithKey(NewAccessKey());
  {
    const sdk::Client running(options);
    ASSERT_THAT(Cached(), HasSubstr("hunter2"));
    AwaitListed("STATE_APPLIED", app() + "/dev");
    Out("serin secret mark shop/dev password");
    WaitUntil("the cache is encrypted", [&] { return CacheIsEncrypted(); });
    EXPECT_TRUE(running.namespaces().front().has_secrets);
    Out("serin secret unmark shop/dev password");
    WaitUntil("the cache is plain", [&] { return !CacheIsEncrypted(); });
  }
  Out("serin secret mark shop/dev password --force");
  AwaitReplicas();

  EXPECT_EQ(sdk::Client(options).GetString("password"), "hunter2");
  EXPECT_THAT(Cached(), Not(HasSubstr("hunter2")));
}

TEST_F(CachedSecretTest, RunSaysWhyARotatedKeyCannotStartItAndPassesOnNeitherKey) {
  const std::string key = NewAccessKey();
  PublishPassword();
  const std::string run = " SERIN_CACHE_NAME=one serin run shop/dev --cache-dir cache";
  const std::string down = " SERIN_ACCESS_KEY=new" + run + " --config " + DeadAddress() + " -- env";
  Out("SERIN_ACCESS_KEY=" + key + run + " -- true");

  EXPECT_THAT(Refusal(down), HasSubstr("SERIN_PREVIOUS_ACCESS_KEY"));
  EXPECT_THAT(Out("SERIN_PREVIOUS_ACCESS_KEY=" + key + down),
              AllOf(HasSubstr("password=hunter2"), Not(HasSubstr(key))));
}

TEST_F(CachedSecretTest, TheAgentsNewFileIsPrivateIfItHasSecrets) {
  const std::string agent = absl::StrCat("umask 022; SERIN_ACCESS_KEY=", NewAccessKey(),
                                         " serin agent shop/dev --cache-dir cache --once --out ");
  Release({{"pool", "8"}});
  AwaitReplicas();
  EXPECT_EQ(Out(agent + "plain >&2; stat -c %a plain"), "644\n");
  PublishPassword();

  EXPECT_EQ(Out(agent + "out --check 'stat -c %a {} > checked' >&2; cat checked; stat -c %a out"),
            "600\n600\n");
  EXPECT_THAT(Notes(agent + "plain"), HasSubstr("every user can read it"));
  // What a crash leaves goes even if there is nothing to write.
  EXPECT_THAT(Out("cp out .serin-new.out; " + agent + "out >&2; ls -A"),
              Not(HasSubstr("serin-new")));
}

TEST_F(RefusedClientTest, WithoutAKeyItKeepsItsValuesThroughASecretAndRecoversOnTheRollback) {
  Release({{"pool", "8"}});
  const sdk::Options options = WithKey("");
  const sdk::Client config(options);
  Program agent = InBackground("serin agent shop/dev --cache-dir agent --client-id edge --out out");
  AwaitOutputFile("pool=8\n");
  Set({{"pool", "9"}});

  PublishPassword("--force");

  AwaitRefusal(config);
  EXPECT_THAT(config.connection().error,
              AllOf(HasSubstr("has secrets"), HasSubstr("SERIN_ACCESS_KEY is not set")));
  agent.WaitForOutput("has secrets");
  EXPECT_EQ(config.GetInt("pool"), 8);
  EXPECT_EQ(OutputFile(), "pool=8\n");
  EXPECT_EQ(sdk::Client(options).GetInt("pool"), 8);

  Rollback();
  WaitUntil("it is let in", [&] { return !config.connection().address.empty(); });
  EXPECT_EQ(config.connection().refusal, sdk::Refusal::kNone);
  Release({{"pool", "10"}});
  AwaitValue(config, "pool", "10");
  AwaitOutputFile("pool=10\n");
}

TEST_F(ClosedEnvironmentClientTest, ItKeepsItsValuesAndRecoversOnceItsAppIsOpened) {
  Release({{"pool", "8"}});
  const sdk::Client config(WithKey(""));
  Program agent = InBackground("serin agent shop/dev --cache-dir agent --client-id edge --out out");
  AwaitOutputFile("pool=8\n");

  Must(
      Try<v1::UpdateEnvironmentRequest>("environment { name: 'envs/dev' require_access_key: true } "
                                        "update_mask { paths: 'require_access_key' }"));
  AwaitRefusal(config);
  agent.WaitForOutput("SERIN_ACCESS_KEY is not set");
  Release({{"pool", "9"}});
  AwaitReplicas();
  Program late = InBackground("serin agent shop/dev --cache-dir late --client-id late --out later");
  late.WaitForOutput("access key");
  EXPECT_EQ(config.GetInt("pool"), 8);
  EXPECT_EQ(OutputFile(), "pool=8\n");

  Out("serin app open shop/dev");

  AwaitValue(config, "pool", "9");
  AwaitOutputFile("pool=9\n");
  late.WaitForOutput("Wrote later");
}

}  // namespace
}  // namespace serin::test

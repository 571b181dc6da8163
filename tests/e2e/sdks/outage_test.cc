// Every SDK keeps its application running when Serin, a replica or an access key is lost.

#include "absl/strings/match.h"

#include "tests/e2e/sdks/scenario.h"
#include "tests/support/backup.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

using OutageScenario = Scenario<PrivateStackTest>;
SERIN_FOR_EACH_SDK(OutageScenario);

TEST_P(OutageScenario, ItStartsFromTheCacheAndCatchesUpAfterwards) {
  Release({{"pool", "8"}});
  Open().Close();
  replica(0).Stop();
  replica(1).Stop();
  Release({{"pool", "9"}});

  Driver client = Open();
  EXPECT_EQ(client.At("/source"), "cache");
  EXPECT_EQ(client.values(), (Values{{"pool", "8"}}));

  Start(replica(0));
  client.Await("/values/pool", "9");
  EXPECT_EQ(client.At("/source"), "remote");
}

TEST_P(OutageScenario, ItMovesToADiscoveredReplicaWhenItsOwnDies) {
  Release({{"pool", "8"}});
  Driver client = Open({{"SERIN_CHECK_INTERVAL", "1s"}});
  client.Await("/replicas", std::set{replica(0).address(), replica(1).address()});
  ASSERT_EQ(client.At("/address"), replica(0).address());

  replica(0).Kill();
  Release({{"pool", "9"}});

  client.Await("/events", R"([[{"key": "pool", "old": "8", "new": "9"}]])"_json);
  client.Await("/address", replica(1).address());
}

TEST_P(OutageScenario, ARestoreTakesItBackOnlyOnceThatIsAccepted) {
  Release({{"pool", "8"}});
  const std::string backup = DumpDatabase(stack().database_url());
  Release({{"pool", "9"}});
  Driver client = Open();

  RestoreDatabase(stack().database_url(), backup);
  WaitUntil("the loss is known",
            [&] { return absl::StrContains(Attempt("serin restore status").out, "1 changed"); });
  EXPECT_EQ(client.At("/values/pool"), "9");
  Out("serin restore accept shop");
  client.Await("/values/pool", "8");

  // This release has the number of the lost one.
  Release({{"pool", "10"}});
  client.Await("/values/pool", "10");
}

TEST_P(OutageScenario, ItFollowsARestoreThatNoReplicaRemembers) {
  Release({{"pool", "8"}});
  const std::string backup = DumpDatabase(stack().database_url());
  for (const char* pool : {"9", "10", "11"}) Release({{"pool", pool}});
  Driver client = Open();
  for (stack::Server* server : {&replica(0), &replica(1), &prod_replica(), &admin()})
    server->Stop();
  replica(0).command().arguments.emplace_back("--snapshot_dir=");
  replica(1).command().arguments.emplace_back("--snapshot_dir=");

  RestoreDatabase(stack().database_url(), backup);
  StartAll();

  client.Await("/values/pool", "8");
  Release({{"pool", "12"}});
  client.Await("/values/pool", "12");
}

using KeyScenario = Scenario<StackTest>;
SERIN_FOR_EACH_SDK(KeyScenario);

TEST_P(KeyScenario, ARevokedKeyLeavesTheValuesAndSaysWhy) {
  Release({{"pool", "8"}});
  const std::string key = NewAccessKey();
  Driver client = Open({{"SERIN_ACCESS_KEY", key + "\n"}});
  EXPECT_EQ(client.At("/source"), "remote");

  const std::string name = Json("serin key list shop/dev --json").at(0).at("name");
  Out("serin key revoke shop/dev " + name.substr(name.rfind('/') + 1) + " --reason Leaked");
  client.Await("/refusal", "access_key");
  Release({{"pool", "9"}});

  EXPECT_EQ(client.values(), (Values{{"pool", "8"}}));
  EXPECT_THAT(client.log(), Not(HasSubstr(key)));
}

TEST_P(KeyScenario, EverySdkOpensItsEncryptedCacheAfterTheKeyHasChanged) {
  const std::string key = NewAccessKey();
  Out("echo hunter2-东 | serin secret set shop/dev password; serin publish shop/dev");
  stack::Variables settings{{"SERIN_ACCESS_KEY", key},
                            {"SERIN_CACHE_NAME", "shop"},
                            {"SERIN_ENV", "dev"},
                            {"SERIN_LABEL", "b,a"},
                            {"SERIN_CLUSTER", "East"}};
  Open(settings).Close();
  EXPECT_EQ(Out("find cache -type f -printf '%f %m\\n'; grep -rl hunter2 cache || true"),
            "application.cache 600\n");

  settings["SERIN_CONFIG"] = DeadAddress();
  settings["SERIN_ACCESS_KEY"] = "another";
  settings["SERIN_PREVIOUS_ACCESS_KEY"] = key;
  for (const Sdk reader : {Sdk::kCpp, Sdk::kJava, Sdk::kGo}) {
    EXPECT_EQ(Driver(reader, With(settings)).values(), (Values{{"password", "hunter2-东"}}))
        << NameOf(reader);
  }
}

using TlsScenario = Scenario<PrivateStackTest>;
SERIN_FOR_EACH_SDK(TlsScenario);

TEST_P(TlsScenario, ItTrustsOnlyItsAuthorityAndNeverMovesToAPlainReplica) {
  Release({{"pool", "8"}});
  const RunOptions plain = With();
  Out("new() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=$1 "
      "-keyout $1.key "
      "-out $1.crt \"${@:2}\"; }; new ca; new stranger; new tls -CA ca.crt -CAkey ca.key "
      "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1");
  replica().Stop();
  Arguments& arguments = replica().command().arguments;
  arguments.push_back("--tls_cert_file=" + (scratch() / "tls.crt").string());
  arguments.push_back("--tls_key_file=" + (scratch() / "tls.key").string());
  Must(replica().Launch());
  const std::string address = "grpcs://" + replica().address();
  const auto trusting = [&](const std::string& authority) {
    RunOptions options = plain;
    options.environment["SERIN_CONFIG"] = address;
    options.environment["SERIN_TLS_CA_FILE"] = authority;
    options.environment["SERIN_CACHE"] = "off";
    return Driver(GetParam(), options);
  };

  Driver client = trusting("ca.crt");
  client.Await("/values/pool", "8");

  EXPECT_EQ(trusting("stranger.crt").At("/source"), "none");
  EXPECT_EQ(client.At("/replicas"), nlohmann::json::array({address}));
}

}  // namespace
}  // namespace serin::test

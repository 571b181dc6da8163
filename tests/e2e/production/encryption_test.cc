#include <fstream>

#include "absl/strings/ascii.h"

#include "client/stack/replicas.h"
#include "common/base/crypto.h"
#include "tests/e2e/production/dump.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/cluster.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

class EncryptionAtRestTest : public ProductionTest {
 protected:
  std::string Line(const std::string& script) const {
    return std::string(absl::StripAsciiWhitespace(Out(script)));
  }

  bool DumpShows(const std::string& text) const {
    return Shows(DumpOf(stack().database_url()), text);
  }

  // Every event, with the values that it changed.
  std::string AuditTrail() const {
    std::string trail;
    for (const auto& row :
         Database().Run("SELECT id FROM audit_events WHERE new_value_ids <> '{}'"))
      trail += Out("serin audit show " + row.at(0));
    return trail;
  }

  void Rotate() const {
    const std::filesystem::path file = stack().directory().path() / "secrets/secret-keys";
    const std::string key = crypto::RandomHex(32);
    std::ofstream(file, std::ios::app) << key << "\n";
    Must(stack::RefreshSecrets(stack().directory()));
    WaitUntil("the replicas have the key",
              [&] { return Attempt("serin secret rotate").exit_code == 0; });
    Must(files::WritePrivateFile(file, key));
    Must(stack::RefreshSecrets(stack().directory()));
    for (stack::Server* server : {&admin(), &replica()}) server->Kill();
    StartAll();
  }
};

TEST_F(EncryptionAtRestTest, ADumpShowsNoCredentialThoughNothingIsSecret) {
  HttpReceiver receiver;
  receiver.AnswerWith(500);
  const std::string key = Line("serin key create shop/dev");
  Out("serin endpoint create chat " + receiver.url("/first-path") +
      " --header 'X-Token: first-header'");
  Out("serin endpoint update chat --url " + receiver.url("/hook-path?hook-query") +
      " --header 'X-Token: hook-header'");
  const std::string signing = Line("serin webhook create chat --endpoint chat");
  Out("serin webhook ping chat");
  WaitUntil("a failure is recorded",
            [&] { return absl::StrContains(Out("serin webhook deliveries chat"), "HTTP 500"); });
  Release({{"timeout", "plain-value"}});

  const std::string dump = DumpOf(stack().database_url());

  EXPECT_TRUE(Shows(dump, "plain-value"));
  std::string raw_signing;
  ASSERT_TRUE(absl::Base64Unescape(signing.substr(6), &raw_signing));
  for (const std::string& secret :
       Arguments{key, signing, raw_signing, "first-path", "first-header", "hook-path", "hook-query",
                 "hook-header"}) {
    EXPECT_FALSE(Shows(dump, secret)) << secret;
  }
}

TEST_F(EncryptionAtRestTest, CredentialsWorkAfterARotationWithoutTheOldKey) {
  const HttpReceiver receiver;
  const std::string key = Line("serin key create shop/dev");
  Release({{"timeout", "30"}});
  Out("serin endpoint create chat " + receiver.url("/hook") + " --header 'X-Token: kept'");
  Out("serin webhook create chat --endpoint chat");

  Rotate();

  Out("serin endpoint update chat --description Chat; serin webhook ping chat");
  const http::Request ping = receiver.WaitFor(1).at(0);
  EXPECT_EQ(ping.path(), "/hook");
  EXPECT_EQ(ping.Header("X-Token"), "kept");
  EXPECT_EQ(Out("serin run shop/dev --access-key " + key + " -- printenv timeout"), "30\n");
}

TEST_F(EncryptionAtRestTest, WithoutAKeyFileNothingIsMigratedAndTheCommandIsNamed) {
  Cluster database("postgres-untouched");
  database.Create();
  database.CreateSerinsDatabase();
  const std::string url = "--database_url=" + database.url("serin", "serin");
  const std::string file = scratch() / "keys";

  EXPECT_THAT(RefusalOf(admin(), {url, "--secret_key_file="}), HasSubstr("openssl rand -hex 32"));
  const std::string refusal = RefusalOf(admin(), {url, "--secret_key_file=" + file});
  EXPECT_THAT(RefusalOf(replica(), {"--secret_key_file="}), HasSubstr("serin replica-secrets dev"));

  EXPECT_EQ(Sql(database.url("serin", "serin")).Value("SELECT to_regclass('apps') IS NULL"), "t");
  const size_t start = refusal.find('`') + 1;
  Out(refusal.substr(start, refusal.find('`', start) - start));
  RestartWith(admin(), {url, "--secret_key_file=" + file});
}

TEST_F(EncryptionAtRestTest, AMarkReachesDeletedNamespacesAppsAndEnvironmentsOfTheSameName) {
  Out(R"(
      start() { serin namespace create shop db; serin set shop/stage/default/db password=$1; }
      serin env create stage
      start from-old-environment
      serin set shop/dev/default/db password=of-dev
      serin env delete stage --force; serin env create stage
      serin set shop/stage/default/db password=from-old-namespace
      serin namespace delete shop db
      start from-old-app
      serin app delete shop --force; serin app create shop
      serin app create other; serin namespace create other db
      serin set other/stage/default/db password=of-other-app
      start current)");
  ASSERT_THAT(AuditTrail(), HasSubstr("from-old-environment"));

  Out("serin secret mark shop/stage/default/db password");
  Rotate();

  EXPECT_FALSE(DumpShows("from-old-"));
  EXPECT_THAT(AuditTrail(), testing::AllOf(testing::Not(HasSubstr("from-old-")),
                                           HasSubstr("of-dev"), HasSubstr("of-other-app")));
}

TEST_F(EncryptionAtRestTest, AnUnmarkLeavesWhatWasDeletedSecret) {
  Out(R"(
      serin app create base; serin namespace create base queue --public
      serin namespace override shop/dev queue
      echo from-old-override | serin secret set shop/dev/default/queue password)");
  Must(Try<v1::DeleteOverrideRequest>("name: '" + Name("dev/default/queue") + "'"));
  Out(R"(
      serin namespace override shop/dev queue
      serin namespace create shop db
      echo from-old-namespace | serin secret set shop/dev/default/db password
      serin namespace delete shop db; serin namespace create shop db
      for ns in queue db; do
        echo "now-in-$ns" | serin secret set shop/dev/default/$ns password
        serin secret unmark shop/dev/default/$ns password
      done)");

  EXPECT_FALSE(DumpShows("from-old-"));
  EXPECT_THAT(AuditTrail(), testing::AllOf(testing::Not(HasSubstr("from-old-")),
                                           HasSubstr("now-in-queue"), HasSubstr("now-in-db")));
}

}  // namespace
}  // namespace serin::test

#include <fstream>

#include "client/stack/replicas.h"
#include "common/base/crypto.h"
#include "serin/v1/webhooks.pb.h"
#include "tests/e2e/core/curl.h"
#include "tests/e2e/guards/guard_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

constexpr const char* kHidden = "<secret hidden>";

template <typename Base>
class WithSecrets : public WithGuards<Base> {
 protected:
  void Mark(const std::string& fields, const std::string& place = "") const {
    Must(this->template Try<v1::MarkSecretsRequest>("name: '" + this->Name(place) + "' " + fields));
  }

  // In observe mode, so that clients without it are let in too.
  static std::string NewKey(const Operator& owner) {
    return Must(owner.Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
                    "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"))
        .secret();
  }

  client::v1::Subscribe Subscription(const Operator& owner,
                                     const std::string& ns = "application") const {
    auto subscribe = owner.Request<client::v1::Subscribe>(
        "client { app: '$app' id: 'web-1' } namespaces { name: '" + ns + "' }");
    subscribe.set_revision(this->LatestRevision());
    return subscribe;
  }

  Values ServedWith(const std::string& key, const Operator& owner,
                    const std::string& ns = "application") const {
    return WatchClient(this->replica(), Subscription(owner, ns), key).values();
  }

  // The key is made first, so that the subscription's revision includes it.
  WatchClient ConnectWithNewKey() const {
    const std::string key = NewKey(*this);
    return {this->replica(), Subscription(*this), key};
  }

  std::string Dump() const {
    const Outcome dump = RunProgram({PostgresProgram("pg_dump"), this->stack().database_url()});
    EXPECT_EQ(dump.exit_code, 0) << dump.err;
    return dump.out;
  }

  // As it is, and as PostgreSQL writes bytes.
  static bool Holds(const std::string& text, const std::string& word) {
    return absl::StrContains(text, word) || absl::StrContains(text, absl::BytesToHexString(word));
  }

  const std::string word_ = "pw" + crypto::RandomHex(8);
};

using SecretTest = WithSecrets<StackTest>;

TEST_F(SecretTest, ItsPlainTextIsInNoDumpLogWebhookOrUnauthorisedReply) {
  const HttpReceiver receiver;
  Out("serin endpoint create shop --on shop " + receiver.url() +
      "; serin webhook create shop --endpoint shop");
  const std::string key = NewKey(*this);
  const std::string plain = "open" + crypto::RandomHex(8);
  const std::string as_owner = "export SERIN_TOKEN=" + NewUser(v1::ROLE_OWNER) + "\n";

  // The first is published before it is marked.
  Set({{"password", word_ + "1"}, {"user", plain}});
  Out("serin publish shop/dev --reason 'through a request'");
  std::string replies = Out(as_owner + absl::StrReplaceAll(R"(exec 2>&1
    serin secret mark shop/dev password
    echo WORD2 | serin secret set shop/dev password
    serin diff shop/dev
    serin publish shop/dev --dry-run
    serin publish shop/dev
    serin rollback shop/dev --dry-run
    serin rollback shop/dev
    serin set shop/dev password=WORD2
    serin publish shop/dev --at 1h -m later
    serin branch create shop/dev
    echo password=WORD3 | serin import shop/dev@gray -
    serin publish shop/dev@gray
    serin branch rules shop/dev@gray --percent 100
    serin namespace create shop vault.yaml
    serin secret mark shop/dev/default/vault.yaml
    echo 'token: WORD4' | serin import shop/dev/default/vault.yaml -
    serin publish shop/dev/default/vault.yaml)",
                                                           {{"WORD", word_}}));
  WatchClient client(replica(), Subscription(*this), key);
  ASSERT_EQ(client.Value("password"), word_ + "3");
  client.ReportRejected("cannot log in with " + word_ + "3");
  AwaitListed("cannot log in with ***", app() + "/dev");

  replies += Out(as_owner + absl::StrReplaceAll(R"(exec 2>&1
    for target in shop/dev shop/dev@gray shop/dev/default/vault.yaml; do
      for json in '' --json; do
        serin export $target $json
        serin export $target --release 1 $json
        serin get $target $json
        serin get $target --explain $json
        serin diff $target --to 1 $json
        serin history $target --release 1 $json
        serin history $target --key password $json
        serin history $target --key content $json
        serin compare shop/dev $target $json
        serin clients $target $json
      done
    done
    serin search password --json
    serin search WORD --json
    serin branch promote shop/dev@gray --json
    for name in $(serin request list shop --all --json | jq -r '.[].name'); do
      serin request show shop ${name##*/} --json
    done
    for event in $(serin audit list shop --json | jq -r '.[].id'); do serin audit show $event --json; done
    ! serin secret reveal shop/dev password
    ! serin key create shop/dev)",
                                                {{"WORD", word_}}));
  AwaitReplicas();
  for (const char* path : {"/configs/", "/configfiles/", "/configfiles/json/"}) {
    for (const char* ns : {"application", "vault.yaml"}) {
      replies += AskWithCurl(replica(), {.path = absl::StrCat(path, app(), "/default/", ns),
                                         .body = "",
                                         .method = "GET"})
                     .body;
    }
  }
  EXPECT_THAT(ServedBy(replica(), LatestRevision()), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_EQ(Out("serin secret reveal shop/dev password"), word_ + "3\n");

  EXPECT_THAT(replies, AllOf(HasSubstr(plain), HasSubstr(kHidden), Not(HasSubstr(word_))));
  const std::string dump = Dump();
  EXPECT_TRUE(Holds(dump, plain));
  EXPECT_FALSE(Holds(dump, word_));
  EXPECT_FALSE(Holds(dump, key));
  for (const stack::Server& server : stack().servers()) {
    EXPECT_FALSE(Holds(Must(files::ReadFile(server.log())), word_)) << server.name();
  }
  for (const http::Request& event : receiver.WaitFor(7)) EXPECT_FALSE(Holds(event.body, word_));
  Out("serin webhook delete shop");
}

TEST_F(SecretTest, MarkingAKeyLocksOutLiveClientsWithoutAnAccessKeyOnlyByForce) {
  Release({{"password", word_}, {"user", "ada"}});
  WatchClient& keyless = Connect("id: 'keyless'");
  const WatchClient keyed = ConnectWithNewKey();
  keyless.ReportRejected("weak: " + word_);
  AwaitListed(word_, app() + "/dev");
  const std::string mark = "name: '$ns' keys: 'password' ";

  EXPECT_THAT(User(v1::ROLE_EDITOR).Try<v1::MarkSecretsRequest>(mark),
              FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(Try<v1::MarkSecretsRequest>(mark), FailsWith(reasons::kInUse, "keyless"));
  Mark("keys: 'password' force: true");

  EXPECT_THAT(keyless.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(keyed.ValuesSeen("password"), ElementsAre(word_));
  EXPECT_TRUE(Eventually([&] { return !Holds(Dump(), word_); }));

  Out("serin secret unmark shop/dev password");
  EXPECT_EQ(Served().at("password"), word_);
  EXPECT_EQ(DraftValues().at("password"), word_);
}

TEST_F(SecretTest, AClientIsRefusedOnceItsAccessKeyHasGone) {
  Mark("keys: 'password'");
  Release({{"password", word_}});
  const WatchClient client = ConnectWithNewKey();
  ASSERT_EQ(client.Value("password"), word_);
  EXPECT_THAT(ServedWith("not the key", *this), IsEmpty());

  Out("serin key delete shop/dev $(serin key list shop/dev --json | jq -r '.[0].name | "
      "split(\"/\")[-1]')");

  EXPECT_THAT(client.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
}

TEST_F(SecretTest, AnExportImportedAgainKeepsItButNowhereElse) {
  Mark("keys: 'password'");
  Release({{"password", word_}, {"pool", "8"}});

  Out("serin export shop/dev | sed s/8/9/ > edited; serin import shop/dev - < edited; serin "
      "publish shop/dev");

  EXPECT_EQ(ServedWith(NewKey(*this), *this), (Values{{"password", word_}, {"pool", "9"}}));
  EXPECT_THAT(Refusal("serin import shop/prod - < edited"), HasSubstr("stands for a secret"));
  EXPECT_THAT(Refusal("serin set shop/dev 'password=2<secret hidden>'"), HasSubstr("as a whole"));
  Out("serin secret mark shop/prod token");
  for (const char* edit : {"'pool=<secret hidden>2'", "'token=2<secret hidden>'"}) {
    EXPECT_THAT(Refusal(absl::StrCat("serin set shop/prod ", edit)), HasSubstr("does not have"));
  }
}

TEST_F(SecretTest, EveryWayToItsValueTakesTheRevealerRole) {
  Mark("keys: 'password'");
  Release({{"password", word_}});
  const Operator owner = User(v1::ROLE_OWNER);
  const std::string reveal = "name: '$ns' keys: 'password' reason: 'incident'";
  const std::string copy = "name: '" + Name("prod") + "' source: '$ns' keys: 'password'";
  const auto denied = FailsWith(reasons::kPermissionDenied, "revealer");

  EXPECT_THAT(owner.Try<v1::RevealSecretsRequest>(reveal), denied);
  EXPECT_THAT(owner.Try<v1::CreateAccessKeyRequest>("parent: 'apps/$app/envs/dev'"), denied);
  EXPECT_THAT(owner.Try<v1::UnmarkSecretsRequest>("name: '$ns' keys: 'password'"), denied);
  EXPECT_THAT(owner.Try<v1::CopyKeysRequest>(copy), denied);
  EXPECT_THAT(
      owner.Try<v1::SetSchemaRequest>("name: 'apps/$app/namespaces/application' text: '{}'"),
      denied);
  EXPECT_THAT(owner.Try<v1::GrantRoleRequest>("grant { grantee: '" + NameOf(owner) +
                                              "' role: ROLE_REVEALER scope: 'apps/$app' }"),
              denied);

  const Operator revealer = User(v1::ROLE_REVEALER);
  const auto values = [&](const std::string& more) {
    return Must(revealer.Call<v1::RevealSecretsResponse, v1::RevealSecretsRequest>(reveal + more))
        .values();
  };
  // Neither of these would be audited.
  EXPECT_THAT(values(" validate_only: true"), IsEmpty());
  EXPECT_EQ(values(" request_id: 'once'").at("password"), word_);
  EXPECT_THAT(values(" request_id: 'once'"), IsEmpty());

  EXPECT_THAT(Try<v1::CopyKeysRequest>(copy),
              FailsWith(reasons::kInvalidField, "mark it as secret"));
  Mark("keys: 'password'", "prod");
  Must(Try<v1::CopyKeysRequest>(copy));
  const std::vector<v1::AuditEvent> reveals = Audited("kind: KIND_REVEAL");
  ASSERT_THAT(reveals, SizeIs(2));
  EXPECT_THAT(reveals[0].message(), HasSubstr("copied"));
  EXPECT_EQ(reveals[1].actor(), NameOf(revealer));
  EXPECT_EQ(reveals[1].message(), R"("password": incident)");
}

TEST_F(SecretTest, AComparisonConfirmsNoGuess) {
  Mark("keys: 'pin'");
  Set({{"pin", "1234"}});
  const std::string compare = "serin compare shop/dev shop/prod --drafts";

  Set({{"pin", "1234"}}, "prod");
  EXPECT_THAT(Out(compare), HasSubstr("pin"));
  EXPECT_THAT(Out("serin secret mark shop/prod pin pim"), HasSubstr("pim (no such key yet)"));
  EXPECT_THAT(Out(compare), HasSubstr("pin"));
  EXPECT_THAT(User(v1::ROLE_OWNER)
                  .Try<v1::SetSchemaRequest>("name: 'apps/$app/namespaces/application' text: '{}'"),
              FailsWith(reasons::kPermissionDenied, "revealer"));
}

TEST_F(SecretTest, AnotherAppNeedsTheOwnersGrantWhichGoesWithIt) {
  const std::string place = "dev/default/" + app();
  CreatePublicNamespace(app());
  Mark("keys: 'password'", place);
  Release({{"password", word_}, {"host", "db"}}, place);
  const Operator reader = NewApp();
  const std::string key = NewKey(reader);
  const Values open{{"host", "db"}};
  EXPECT_EQ(ServedWith(key, reader, app()), open);
  EXPECT_EQ(reader.Resolved("", place), open);

  Must(Try<v1::ShareSecretsRequest>("name: '" + Name(place) + "' reader: 'apps/" + reader.app() +
                                    "'"));
  EXPECT_EQ(ServedWith(key, reader, app()).at("password"), word_);
  EXPECT_EQ(ServedWith("", reader, app()), open);

  Must(reader.Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));
  reader.CreateApp();
  EXPECT_EQ(ServedWith(NewKey(reader), reader, app()), open);
}

TEST_F(SecretTest, ASecretFileReachesOnlyAnSdkWithAKeyAndItsFaultsAreNotQuoted) {
  const std::string place = "dev/default/vault.yaml";
  CreateNamespace("vault.yaml");
  Mark("", place);
  Import("token: " + word_, place);
  Publish(place);

  const sdk::Client config(Options({.namespaces = {"vault.yaml"}, .access_key = NewKey(*this)}));
  EXPECT_EQ(config.GetString("token"), word_);
  EXPECT_THAT(WatchClient(replica(), Subscription(*this, "vault.yaml")).WaitForEnd(),
              FailsWith(reasons::kAccessKeyNeeded));

  EXPECT_THAT(Refusal("echo 'token: *" + word_ + "' | serin import shop/" + place + " -"),
              AllOf(HasSubstr("line 1"), Not(HasSubstr(word_))));
  Must(TrySchema("additionalProperties: {type: string}", "vault.yaml"));
  Import(word_ + ": 1", place);
  EXPECT_THAT(Refusal("serin publish shop/" + place),
              AllOf(HasSubstr("breaks the schema"), Not(HasSubstr(word_))));
}

class KeyFileTest : public WithSecrets<PrivateStackTest> {
 protected:
  std::filesystem::path key_file() const {
    return stack().directory().path() / "secrets/secret-keys";
  }
};

TEST_F(KeyFileTest, AfterARotationTheOldKeyIsNotNeededButTheNewOneIs) {
  const std::string access_key = NewKey(*this);
  Values secrets;
  std::string keys;
  // More than one batch.
  for (int i = 0; i < 60; ++i) {
    secrets[absl::StrCat("k", i)] = absl::StrCat(word_, i);
    absl::StrAppend(&keys, "keys: 'k", i, "' ");
  }
  Mark(keys);
  Release(secrets);
  Release({{"k0", "newer"}});
  const std::string old_key = Must(files::ReadFile(key_file()));
  const std::string new_key = crypto::RandomHex(32);

  std::ofstream(key_file(), std::ios::app) << "\r\n# December\r\n" << new_key << "\r\n";
  Must(stack::RefreshSecrets(stack().directory()));
  WaitUntil("the replicas have the key",
            [&] { return Attempt("serin secret rotate").exit_code == 0; });
  std::ofstream(key_file()) << new_key;
  Must(stack::RefreshSecrets(stack().directory()));
  for (stack::Server* server : {&admin(), &replica()}) server->Kill();
  StartAll();

  Rollback();
  EXPECT_EQ(ServedWith(access_key, *this), secrets);

  admin().Kill();
  std::ofstream(key_file()) << old_key;
  EXPECT_THROW(Start(admin()), std::runtime_error);
  EXPECT_THAT(Must(files::ReadFile(admin().log())), HasSubstr("--secret_key_file does not have"));
}

}  // namespace
}  // namespace serin::test

// Keeping what replicas serve after a restore changes nothing for clients.

#include "tests/e2e/recovery/restore_test.h"
#include "tests/support/loads.h"

namespace serin::test {
namespace {

TEST_F(RestoreTest, KeepingBringsBackAllThatClientsDependOn) {
  const std::string shared = app() + "-shared";
  CreateNamespace("gone");
  Release({{"a", "1"}}, "dev/default/gone");
  Release({{"timeout", "30"}, {"pool", "1"}});
  StartGray({{"timeout", "5"}}, "labels: 'old'", "@old");
  Set({{"pool", "2"}, {"unreviewed", "yes"}});
  BackUp();
  Unset("unreviewed");
  Promote("@old");
  Release({{"pool", "3"}});
  StartGray({{"timeout", "1"}}, "percent: 50");
  CreateCluster("eu");
  CreateNamespace("db.yaml");
  Import("a: 1\n", "dev/eu/db.yaml");
  Publish("dev/eu/db.yaml");
  const Operator late = NewApp();
  late.CreatePublicNamespace(shared);
  late.Release({{"region", "all"}, {"zone", "a"}}, "dev/default/" + shared);
  CreateOverride("dev/default/" + shared);
  Release({{"zone", "b"}}, "dev/default/" + shared);
  Must(Try<v1::DeleteNamespaceDefinitionRequest>("name: 'apps/$app/namespaces/gone' force: true"));
  const auto all_views = [&] {
    std::vector<Values> views{Served("cluster: 'eu'", "db.yaml"), Served("", shared),
                              Served("labels: 'old'")};
    for (int i = 0; i < 20; ++i) views.push_back(Served(absl::StrCat("id: 'web-", i, "'")));
    return views;
  };
  const std::vector<Values> before = all_views();
  Restore();

  EXPECT_THAT(Notes("serin restore keep"), AllOf(HasSubstr("grant its roles again"),
                                                 HasSubstr("gone was deleted after the backup")));

  ExpectNothingDiffers();
  ServedAfresh();
  EXPECT_EQ(all_views(), before);
  EXPECT_THAT(ServedBy(replica(1), LatestRevision(), "", "gone"),
              FailsWith(reasons::kNotPublished));
  EXPECT_EQ(DraftValues(), (Values{{"timeout", "5"}, {"pool", "3"}, {"unreviewed", "yes"}}));
  Unset("unreviewed");
  Promote("@gray");
  EXPECT_EQ(Served()["timeout"], "1");
}

TEST_F(RestoreTest, KeysAndSecretsAreKeptAndNeverShownOrStoredInTheClear) {
  Release({{"password", "old-password"}});
  const std::string revoked = NewKey();
  const std::string revoked_id = KeyId(0);
  BackUp();
  const std::string current = NewKey();
  Out("serin key revoke shop/dev " + revoked_id +
      " --reason leaked; serin secret mark shop/dev password;"
      "serin set shop/dev password=hunter2-hunter2; serin publish shop/dev");
  Restore();

  EXPECT_EQ(GetWith(revoked, "password").exit_code, 1);
  EXPECT_THAT(Out("serin restore status; serin diff shop/dev"),
              AllOf(HasSubstr("only the database has access key " + revoked_id),
                    HasSubstr("other keys are secret"), Not(HasSubstr("hunter2"))));
  const auto holds_none = Not(testing::AnyOf(HasSubstr(absl::BytesToHexString("hunter2")),
                                             HasSubstr(absl::BytesToHexString(current))));
  EXPECT_THAT(DumpDatabase(stack().database_url()), holds_none);

  Out("serin restore keep");
  EXPECT_EQ(GetWith(current, "password").out, "hunter2-hunter2\n");
  EXPECT_EQ(GetWith(revoked, "password").exit_code, 1);
  EXPECT_THAT(Out("serin export shop/dev"), HasSubstr("<secret hidden>"));
  EXPECT_THAT(DumpDatabase(stack().database_url()), holds_none);
}

TEST_F(RestoreTest, AFilesSecretKeyAndABranchsKeysAreKept) {
  const std::string file = "F=shop/dev/default/db.yml; ";
  CreateNamespace("db.yml");
  Release({{"content", "password: old\npool: 8\n"}}, "dev/default/db.yml");
  BackUp();
  Out(file +
      R"(serin secret mark $F password; serin set $F password=hunter2-hunter2; serin publish $F
    serin branch create $F one; serin set $F@one pool=16; serin publish $F@one)");
  Restore();

  Out("serin restore keep");
  EXPECT_EQ(Out(file + "serin get $F@one; serin secret reveal $F password"),
            "password: <secret hidden>\npool: 16\nhunter2-hunter2\n");
  EXPECT_THAT(Out(file + "serin branch list $F"), Not(HasSubstr("whole file")));
  EXPECT_THAT(DumpDatabase(stack().database_url()),
              Not(HasSubstr(absl::BytesToHexString("hunter2"))));
}

TEST_F(RestoreTest, RevokingAKeyGetsThroughAndTouchesNoOther) {
  Release({{"timeout", "30"}});
  const std::string early = NewKey();
  BackUp();
  const std::string leaked = NewKey();
  const std::string spared = NewKey();
  const std::string leaked_id = KeyId(1);
  Out("serin key delete shop/dev --yes " + KeyId(0));
  Release({{"timeout", "5"}});
  Restore();

  Out("serin key revoke shop/dev --reason leaked " + leaked_id);

  EXPECT_EQ(GetWith(leaked, "timeout").exit_code, 1);
  EXPECT_EQ(GetWith(early, "timeout").exit_code, 1);
  EXPECT_EQ(GetWith(spared, "timeout").out, "5\n");
}

TEST_F(RestoreTest, AnEnvironmentThatWasClosedSinceStaysClosed) {
  Release({{"timeout", "30"}});
  BackUp();
  Must(Try<v1::UpdateEnvironmentRequest>(
      "environment { name: 'envs/dev' require_access_key: true }"));
  Restore();

  EXPECT_EQ(GetWith("", "timeout").exit_code, 1);
  Out("serin restore keep");
  EXPECT_EQ(GetWith("", "timeout").exit_code, 1);
  EXPECT_TRUE(Must(Call<v1::Environment, v1::GetEnvironmentRequest>("name: 'envs/dev'"))
                  .require_access_key());
}

TEST_F(RestoreTest, AnEnvironmentThatIsMadeAnewIsNoRestore) {
  Release({{"timeout", "30"}});
  const WatchClient& client = Connect();

  Must(Try<v1::DeleteEnvironmentRequest>("name: 'envs/dev' force: true"));
  Must(Try<v1::CreateEnvironmentRequest>(
      "environment_id: 'dev' environment { require_access_key: false }"));

  client.WaitFor("timeout", kMissing);
  ExpectNothingDiffers();
}

TEST_F(RestoreTest, AnOpenEnvironmentThatTheBackupLacksStaysOpen) {
  Must(Try<v1::DeleteEnvironmentRequest>("name: 'envs/dev' force: true"));
  BackUp();
  Must(Try<v1::CreateEnvironmentRequest>(
      "environment_id: 'dev' environment { require_access_key: false }"));
  Release({{"timeout", "30"}});
  AwaitReplicas();
  RestoreDatabase(stack().database_url(), backup());

  Out("serin env create dev");
  AwaitDifferences();

  EXPECT_EQ(GetWith("", "timeout").out, "30\n");
  Out("serin restore keep");
  EXPECT_EQ(GetWith("", "timeout").out, "30\n");
}

TEST_F(RestoreTest, AKeyOfAnAppThatTheBackupLacksCanBeRevoked) {
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app'"));
  BackUp();
  CreateApp();
  Release({{"timeout", "30"}});
  const std::string leaked = NewKey();
  const std::string spared = NewKey();
  const std::string id = KeyId(0);
  Restore();

  Out("serin key revoke shop/dev --reason leaked " + id);

  EXPECT_EQ(GetWith(leaked, "timeout").exit_code, 1);
  EXPECT_EQ(GetWith(spared, "timeout").out, "30\n");
}

TEST_F(RestoreTest, AKeyThatIsRevokedBeforeTheReplicasAreHeardStaysRevoked) {
  Release({{"timeout", "30"}});
  const std::string leaked = NewKey();
  const std::string id = KeyId(0);
  BackUp();
  const std::string spared = NewKey();
  AwaitReplicas();
  for (const size_t i : {0, 1}) replica(i).Signal(SIGSTOP);
  RestoreDatabase(stack().database_url(), backup());
  for (const char* value : {"1", "2", "3"}) Release({{"timeout", value}});
  Out("serin key revoke shop/dev --reason leaked " + id);

  for (const size_t i : {0, 1}) replica(i).Signal(SIGCONT);

  EXPECT_TRUE(Eventually([&] { return GetWith(leaked, "timeout").exit_code == 1; }));
  EXPECT_TRUE(Eventually([&] { return GetWith(spared, "timeout").out == "3\n"; }));
  ExpectNothingDiffers();
  EXPECT_EQ(GetWith(leaked, "timeout").exit_code, 1);
}

TEST_F(RestoreTest, ThatKeepsTheKeyWhichHasReplacedIt) {
  Release({{"timeout", "30"}});
  const std::string leaked = NewKey();
  const std::string id = KeyId(0);
  BackUp();
  NewKey();
  AwaitReplicas();
  for (const size_t i : {0, 1}) replica(i).Signal(SIGSTOP);
  RestoreDatabase(stack().database_url(), backup());
  const std::string replacement = NewKey();
  Out("serin key revoke shop/dev --reason leaked " + id);

  for (const size_t i : {0, 1}) replica(i).Signal(SIGCONT);

  WaitUntil("the lost key is back",
            [&] { return Json("serin key list shop/dev --json").size() == 2; });
  EXPECT_EQ(GetWith(replacement, "timeout").out, "30\n");
  EXPECT_EQ(GetWith(leaked, "timeout").exit_code, 1);
}

TEST_F(RestoreTest, AndNeverOpensTheApp) {
  Release({{"timeout", "30"}});
  NewKey();
  const std::string id = KeyId(0);
  BackUp();
  NewKey("--mode observe");
  AwaitReplicas();
  for (const size_t i : {0, 1}) replica(i).Signal(SIGSTOP);
  RestoreDatabase(stack().database_url(), backup());
  Out("serin key revoke shop/dev --reason leaked " + id);

  for (const size_t i : {0, 1}) replica(i).Signal(SIGCONT);

  WaitUntil("the lost key is back",
            [&] { return Json("serin key list shop/dev --json").size() == 1; });
  EXPECT_TRUE(absl::IsUnauthenticated(ServedBy(replica(), LatestRevision()).status()));
}

TEST_F(RestoreTest, AKeyStaysRevokedThroughASecondRestoreBeforeTheFirstIsSettled) {
  BackUp();
  Release({{"timeout", "30"}});
  Restore();
  NewKey();
  const std::string id = KeyId(0);
  BackUp();
  Out("serin key revoke shop/dev --reason leaked " + id);
  Restore();
  WaitUntil("it shows", [&] { return absl::StrContains(Attempt("serin restore status").out, id); });

  Out("serin restore keep");

  EXPECT_EQ(Out("serin key list shop/dev --json"), "[]\n");
}

TEST_F(RestoreTest, KeepingDeletesNoNamespaceThatHasBeenPublishedSince) {
  const Operator owner = NewApp();
  BackUp();
  owner.CreatePublicNamespace("queue");
  owner.Release({{"v", "theirs"}}, "dev/default/queue");
  Restore();
  CreateNamespace("queue");
  Release({{"v", "ours"}}, "dev/default/queue");

  EXPECT_THAT(Refusal("serin restore keep"), HasSubstr("has releases that clients get"));
  EXPECT_EQ(Served("", "queue")["v"], "ours");
}

TEST_F(RestoreTest, APublicNamespaceIsKeptThoughTheBackupHasAnotherOfItsName) {
  const Operator before = NewApp();
  const Operator after = NewApp();
  before.CreatePublicNamespace("moved");
  after.CreateNamespace("opened");
  before.Release({{"v", "old"}}, "dev/default/moved");
  after.Release({{"v", "old"}}, "dev/default/opened");
  BackUp();
  for (const auto& [owner, ns] : {std::pair(&before, "moved"), std::pair(&after, "opened")}) {
    Must(owner->Try<v1::DeleteNamespaceDefinitionRequest>(
        absl::StrCat("name: 'apps/$app/namespaces/", ns, "' force: true")));
    after.CreatePublicNamespace(ns);
    after.Release({{"v", "new"}}, absl::StrCat("dev/default/", ns));
  }
  CreateOverride("dev/default/moved");
  Release({{"own", "yes"}}, "dev/default/moved");
  Restore();

  EXPECT_THAT(Notes("serin restore keep " + after.app()),
              HasSubstr("was replaced after the backup"));

  ExpectNothingDiffers();
  EXPECT_EQ(ServedAfresh("", "moved"), (Values{{"v", "new"}, {"own", "yes"}}));
  EXPECT_EQ(Served("", "opened"), (Values{{"v", "new"}}));
}

TEST_F(RestoreTest, ANamespaceIsKeptThoughItsBranchesFillMoreThanARequest) {
  Release({{"timeout", "30"}});
  BackUp();
  for (int i = 0; i < 9; ++i)
    StartGray(LargeValues(i), absl::StrCat("labels: 'l", i, "'"), absl::StrCat("@b", i));
  Restore();

  Out("serin restore keep");

  EXPECT_TRUE(ServedAfresh("labels: 'l0'")["key0"] == LargeValues(0).at("key0"));
  EXPECT_TRUE(Served("labels: 'l8'")["key0"] == LargeValues(8).at("key0"));
}

}  // namespace
}  // namespace serin::test

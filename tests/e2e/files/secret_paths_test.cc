#include "tests/e2e/files/file_test.h"

namespace serin::test {
namespace {

class SecretPathTest : public FileTest {
 protected:
  void SetUp() override {
    FileTest::SetUp();
    PublishShop();
    Release({{"db.password", "second-password"}}, kYaml);
    Sh("serin secret mark $T db.password");
  }

  std::string PlainRowsWith(const std::string& text) const {
    return Database().Value(absl::StrCat(
        "SELECT count(*) FROM config_values v JOIN apps a ON a.id = v.app_id WHERE a.name = '",
        app(), "' AND position('", text, "' IN v.value) > 0"));
  }
  std::string FileWithAKey(const std::string& options = "") const {
    Sh("test -e key || serin key create shop/dev >key");
    AwaitReplicas();
    return Sh("SERIN_ACCESS_KEY=$(<key) serin agent $T --once --out got.yml " + options +
              " >&2; cat got.yml");
  }

  const std::string masked_ = ShopWith({{"old-password", "<secret hidden>"}});
};

TEST_F(SecretPathTest, ItIsEncryptedInEveryVersionAndMaskedWhereverItIsShown) {
  EXPECT_EQ(PlainRowsWith("-password"), "0");
  EXPECT_EQ(Sh("serin export $T"), masked_);
  EXPECT_EQ(Sh("serin export $T --release 1"), masked_);
  EXPECT_EQ(Sh("serin get $T db.password; serin get $T db.host"), "<secret hidden>\ndb-1\n");
  EXPECT_THAT(
      Sh(R"(serin get $T db; serin get $T --explain; serin history $T --key db.password --json
                    serin history $T --release 2 --json; serin search password --on shop --json
                    for id in $(serin audit list shop --json | jq -r '.[].id'); do serin audit show $id; done)"),
      AllOf(HasSubstr("db.password"), Not(HasSubstr("-password"))));
  EXPECT_THAT(Json("serin search second --on shop --json"), IsEmpty());

  EXPECT_EQ(Sh("serin secret reveal $T db.password"), "second-password\n");
  EXPECT_EQ(FileWithAKey(), ShopWith({{"old-", "second-"}}));
  EXPECT_FALSE(ServedBy(replica(), LatestRevision(), "", "application.yml").ok());

  Sh("serin secret unmark $T db.password");
  EXPECT_EQ(Sh("serin export $T --release 1"), kShopFile);
}

TEST_F(SecretPathTest, ItIsKeptWhenTheMaskedTextIsImportedAgain) {
  EXPECT_THAT(Sh("serin export $T | serin import $T -"), HasSubstr("unchanged"));
  Sh("serin export $T | sed s/30/5/ | serin import $T -");
  EXPECT_THAT(Sh("serin diff $T"),
              AllOf(HasSubstr("-timeout: 30\n+timeout: 5\n"), Not(HasSubstr("The secret"))));
  Publish(kYaml);
  EXPECT_EQ(FileWithAKey(), ShopWith({{"old-", "second-"}, {"30", "5"}}));
  EXPECT_THAT(NotImported("other: <secret hidden>\n"), HasSubstr("does not have"));
}

TEST_F(SecretPathTest, ARightGuessLooksLikeAWrongOne) {
  const Operator editor = User(v1::ROLE_EDITOR);
  const auto answer = [&](const std::string& guess) {
    const v1::DraftUpdate set = editor.Set({{"db.password", guess}}, kYaml);
    const std::string diff = Sh("serin diff $T; serin discard $T");
    const v1::DraftUpdate imported = editor.Import(ShopWith({{"old-password", guess}}), kYaml);
    Sh("serin discard $T");
    return set.changes().DebugString() + imported.changes().DebugString() + diff;
  };
  EXPECT_EQ(answer("second-password"), answer("wrong-password"));
  EXPECT_THAT(answer("second-password"), HasSubstr("The secret \"db.password\" differs"));
}

TEST_F(SecretPathTest, ABranchGetsARotatedSecretAndPromotesItsOwn) {
  StartCanary();
  Sh("serin export $T | sed s/30/5/ | serin import $T@gray -; serin publish $T@gray");
  Sh("echo third-password | serin secret set $T db.password; serin publish $T");
  EXPECT_EQ(FileWithAKey("--label canary"), ShopWith({{"old-", "third-"}, {"30", "5"}}));

  Sh("serin set $T@gray db.password=fourth-password; serin publish $T@gray; serin branch promote "
     "$T@gray");
  EXPECT_EQ(FileWithAKey(), ShopWith({{"old-", "fourth-"}, {"30", "5"}}));
  EXPECT_EQ(PlainRowsWith("-password"), "0");
}

TEST_F(SecretPathTest, ACopyCannotPutItIntoPlainText) {
  Imported("timeout: 1\n", "application.yml", "shop/prod");
  for (const char* key : {"db.password", "db", "content"}) {
    EXPECT_THAT(Refused(absl::StrCat("serin copy $T $P ", key)), HasSubstr("mark it as secret in"));
  }
  Sh("serin copy $T $P timeout db.host; serin secret mark $P db.password; serin copy $T $P "
     "db.password");
  EXPECT_EQ(Sh("serin secret reveal $P db.password --draft"), "second-password\n");
  EXPECT_EQ(PlainRowsWith("-password"), "0");
}

TEST_F(SecretPathTest, ANewOneThatIsJsonStaysOneText) {
  EXPECT_EQ(Sh(R"(echo '{"kty": "RSA"}' | serin secret set $T key >&2; serin export $T)"),
            masked_ + "key: <secret hidden>\n");
}

TEST_F(SecretPathTest, AnAliasCannotShowIt) {
  EXPECT_THAT(NotImported("db: {password: &p <secret hidden>}\nshown: *p\n"),
              HasSubstr("\"shown\""));
  EXPECT_THAT(NotImported("db: {password: &p typed}\nshown: *p\n"), HasSubstr("through an alias"));
  Imported("a: &a token\nb: *a\n");
  EXPECT_THAT(Refused("serin secret mark $T a"), HasSubstr("mark both"));
  EXPECT_EQ(Sh("serin secret mark $T a b >&2; serin export $T"), "a: &a <secret hidden>\nb: *a\n");
}

TEST_F(SecretPathTest, AnotherAppGetsThePublicFileWithoutIt) {
  const std::string name = UniqueId("common") + ".yml";
  const std::string place = "dev/default/" + name;
  CreatePublicNamespace(name);
  Import("users:\n  - {name: a, token: first-token}\ntimeout: 30\n", place);
  Sh("serin secret mark shop/" + place + " 'users[0].token'; serin publish shop/" + place);
  const Operator reader = NewApp();
  EXPECT_EQ(ServedFile("app: '" + reader.app() + "'", name), "timeout: 30\n");

  Sh("serin secret share shop/" + place + " " + reader.app());
  reader.CreateOverride(place);
  EXPECT_THAT(
      reader.Try<v1::EditDraftRequest>("name: '" + reader.Name(place) +
                                       "' edits { set { key: 'users[0].name' value: 'b' } }"),
      FailsWith(reasons::kInvalidField, "secrets of the public namespace"));

  reader.Release({{"timeout", "5"}}, place);
  reader.CreateBranch(place + "@gray");
  reader.Unset("content", place + "@gray");
  EXPECT_THAT(reader.Try<v1::EditDraftRequest>("name: '" + reader.Name(place + "@gray") +
                                               "' edits { set { key: 't' value: '1' } }"),
              FailsWith(reasons::kInvalidField, "deletes the whole file"));
}

TEST_F(SecretPathTest, AValueThatAnotherShadowsIsNeverLeftUnmasked) {
  Imported("db:\n  <<: {password: merged-password}\n  host: a\n");
  EXPECT_THAT(Refused("serin set $T db.password=new"), HasSubstr("<< merge"));
  Imported(R"({"token": "old", "token": "new"})", "web.json");
  EXPECT_THAT(Refused("serin secret mark shop/dev/default/web.json token"),
              HasSubstr("repeat a key"));
}

TEST_F(SecretPathTest, NoOtherSpellingOfItsPathGetsRoundTheMark) {
  Imported("content: {token: made-up}\n");
  Sh("serin secret mark $T content.token; serin publish $T");
  for (const char* key : {"'[content].token'", "'[content]'", "'\"content\".token'"}) {
    EXPECT_THAT(Refused(absl::StrCat("serin copy $T $P ", key)), HasSubstr("mark it as secret in"));
  }
  EXPECT_THAT(Sh("serin set $T '[content].token=other' >&2; serin diff $T"),
              HasSubstr("The secret \"content.token\" differs"));
}

TEST_F(SecretPathTest, AGuessAtOneThatAnAliasSharesIsRefusedRightOrWrong) {
  Sh("serin secret mark $T x y");
  Imported("x: &p right\ny: *p\n");
  Publish(kYaml);
  CreateBranch(std::string(kYaml) + "@gray");
  const Operator editor = User(v1::ROLE_EDITOR);
  const auto answers = [&](const std::string& guess) {
    const std::string name = "validate_only: true name: '" + Name(kYaml);
    return absl::StrCat(
        editor
            .Try<v1::EditDraftRequest>(name + "' edits { set { key: 'x' value: '" + guess + "' } }")
            .ToString(),
        editor.Try<v1::ImportDraftRequest>(name + "' merge: true text: 'x: " + guess + "'")
            .ToString());
  };
  EXPECT_EQ(answers("right"), answers("wrong"));
  EXPECT_THAT(answers("right"), HasSubstr("shared through an alias"));
}

TEST_F(SecretPathTest, ABranchKeepsItsKeysWhenAWhollyHiddenExportComesBack) {
  StartCanary();
  CreateBranch(std::string(kYaml) + "@empty");
  Sh("serin set $T@gray timeout=5; serin secret mark $T");
  EXPECT_THAT(Sh("serin export $T@empty | serin import $T@empty -"), HasSubstr("unchanged"));
  EXPECT_THAT(Sh("serin export $T@gray | serin import $T@gray -"), HasSubstr("unchanged"));
  EXPECT_THAT(Sh("serin secret reveal $T@gray --draft"), HasSubstr("timeout: 5"));
}

}  // namespace
}  // namespace serin::test

// Nothing that Serin answers may differ between a right guess at a secret and a wrong one.

#include "serin/v1/imports.pb.h"
#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::IsEmpty;
using ::testing::Not;

class SecretGuessTest : public CommandLineTest<StackTest> {
 protected:
  // All that an owner, who is no revealer, is told by `script`, in a new app where `set_up` has
  // stored the secret. $SECRET is the secret in `set_up` and the guess in `script`.
  std::string Transcript(const std::string& set_up, const std::string& script,
                         const std::string& guess) const {
    const Operator administrator = NewApp();
    const std::string start = absl::StrCat("exec 2>&1; APP=", administrator.app(), "\n");
    const Outcome prepared = Bash(start + "SECRET=hunter2\n" + set_up);
    EXPECT_EQ(prepared.exit_code, 0) << prepared;
    const Outcome outcome =
        Bash(absl::StrCat(start, "export SERIN_TOKEN=", administrator.NewToken(v1::ROLE_OWNER),
                          "\nSECRET=", guess, "\n", script));
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    // Etags and branches' ids are random.
    return RunProgram({"sed", "-E", "s/([0-9]{14}-)?[0-9a-f]{16}/ID/g"},
                      {.input = absl::StrReplaceAll(outcome.out, {{administrator.app(), "APP"}})})
        .out;
  }

  void ExpectNoTell(const std::string& set_up, const std::string& script) const {
    EXPECT_EQ(Transcript(set_up, script, "hunter2"), Transcript(set_up, script, "hunter3"));
  }

  static constexpr const char* kPublished = R"(
    echo $SECRET | serin secret set $APP/dev password
    serin publish $APP/dev
  )";
};

TEST_F(SecretGuessTest, NoWriteToADraftConfirmsOne) {
  ExpectNoTell(kPublished, R"(
    echo password=$SECRET | serin import $APP/dev - --dry-run
    serin set $APP/prod password=$SECRET
    serin copy $APP/prod $APP/dev password --draft --dry-run
    mkdir -p git/$APP/dev/default
    echo password=$SECRET > git/$APP/dev/default/application.properties
    serin apply git --dry-run
    rm -r git
    etag() { serin export $APP/dev --json | jq -r .etag; }
    before=$(etag)
    serin set $APP/dev password=$SECRET
    [ $before = $(etag) ] && echo same etag || echo new etag)");
}

TEST_F(SecretGuessTest, NorDoesAnythingThatFollowsFromOne) {
  ExpectNoTell(kPublished, R"(
    serin set $APP/dev password=other
    serin set $APP/dev password=$SECRET
    serin diff $APP/dev
    serin search password --on $APP --json | jq -c '[.[] | [.inDraft, .inRelease]]'
    serin publish $APP/dev --json | jq -c '[.unchanged, .changes, .warnings]'
    serin history $APP/dev --key password --json | jq length)");
}

TEST_F(SecretGuessTest, NorABranch) {
  ExpectNoTell(kPublished, R"(
    serin branch create $APP/dev > /dev/null
    echo password=$SECRET | serin import $APP/dev@gray - --dry-run
    serin set $APP/dev@gray password=$SECRET
    serin diff $APP/dev@gray
    serin compare $APP/dev $APP/dev@gray --drafts
    serin publish $APP/dev@gray --json | jq -c '[.unchanged, .changes, .warnings]')");
}

TEST_F(SecretGuessTest, NorAPromotionsConflict) {
  ExpectNoTell(R"(
    echo first | serin secret set $APP/dev password
    serin publish $APP/dev
    serin branch create $APP/dev
    serin set $APP/dev@gray password=$SECRET
    serin publish $APP/dev@gray)",
               R"(
    serin set $APP/dev password=$SECRET
    serin publish $APP/dev > /dev/null 2>&1
    serin branch promote $APP/dev@gray --dry-run > /dev/null 2>&1 && echo promoted || echo conflict)");
}

TEST_F(SecretGuessTest, NorAWarningOfWhatWasRolledBack) {
  ExpectNoTell(R"(
    echo first | serin secret set $APP/dev password
    serin publish $APP/dev
    serin set $APP/dev password=$SECRET
    serin publish $APP/dev
    serin rollback $APP/dev
    serin namespace create $APP vault.yaml
    serin secret mark $APP/dev/default/vault.yaml
    for token in first $SECRET; do
      echo "token: $token" | serin import $APP/dev/default/vault.yaml -
      serin publish $APP/dev/default/vault.yaml
    done
    serin rollback $APP/dev/default/vault.yaml)",
               R"(
    serin set $APP/dev password=$SECRET
    serin diff $APP/dev
    printf 'a: 1\ntoken: %s\n' $SECRET | serin import $APP/dev/default/vault.yaml -
    serin diff $APP/dev/default/vault.yaml)");
}

TEST_F(SecretGuessTest, TheHiddenTextAndARevealersOwnValueChangeNothing) {
  Out("echo hunter2 | serin secret set shop/dev password; serin publish shop/dev");
  const Operator editor = As(NewUser(v1::ROLE_EDITOR));

  EXPECT_FALSE(editor.Set({{"password", "<secret hidden>"}}).changed());
  EXPECT_FALSE(Import("password=hunter2\n").changed());
  EXPECT_TRUE(Publish().unchanged());

  // Or the editor would see from the etag that the revealer agrees with the guess.
  EXPECT_TRUE(editor.Set({{"password", "hunter2"}}).changed());
  EXPECT_TRUE(Set({{"password", "hunter2"}}).changed());
  Must(Try<v1::DiscardDraftRequest>("name: '$ns'"));
  EXPECT_TRUE(Publish().unchanged());
}

TEST_F(SecretGuessTest, AMigrationRepeatedAfterAMarkChangesNothing) {
  const auto migrate = [this] {
    return Must(Call<v1::ImportDataResponse, v1::ImportDataRequest>(R"(
      publish: true
      namespaces {
        draft { name: '$ns' items { key: 'password' value: 'hunter2' } }
        served { releases { id: 7 entries { key: 'password' value: 'hunter2' } } }
      })"));
  };
  ASSERT_THAT(migrate().changes(), Not(IsEmpty()));
  Out("serin secret mark shop/dev password");

  const v1::ImportDataResponse again = migrate();

  EXPECT_THAT(again.changes(), IsEmpty());
  EXPECT_THAT(again.warnings(), IsEmpty());
  EXPECT_TRUE(Publish().unchanged());
}

}  // namespace
}  // namespace serin::test

// What 0011_sign_in.sql makes of the tokens, sessions and grants that it finds.

#include <string>

#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class SignInMigrationTest : public CommandLineTest<PrivateStackTest> {
 protected:
  // Takes the schema back to what the migration finds, runs `changes`, and migrates again.
  void MigrateAfter(const std::string& changes) const {
    Sql database = Database();
    database.Run(R"sql(
      ALTER TABLE tokens DROP COLUMN parent_id;
      CREATE INDEX ON sign_in_attempts (address))sql");
    database.Run(changes);
    database.Run(
        Must(files::ReadFile(SourceFile("admin-service/core/migrations/0011_sign_in.sql"))));
    // Its prepared statements are for the old table.
    admin().Stop();
    StartAll();
  }
};

TEST_F(SignInMigrationTest, TokensGetTheirParentsFromTheAuditTrailAndNoneEnds) {
  Out(R"(
    serin user create Ada
    serin token create laptop --user ada --expires never > laptop
    serin token create old --token $(cat laptop) > old
    serin token create heir --token $(cat old) > heir
    serin token create brief --token $(cat laptop) > brief
    serin token create long --token $(cat brief) > long
    serin token create child --token $(cat long) > child)");

  MigrateAfter(R"sql(
    UPDATE tokens SET revoke_time = now() WHERE name = 'old';
    UPDATE tokens SET expire_time = now() WHERE name = 'brief';
    INSERT INTO tokens (user_id, name, name_key, secret_sha256, limited)
    SELECT user_id, name, name_key, 'namesake', false FROM tokens WHERE name = 'old')sql");

  EXPECT_THAT(
      Out("serin token list --user ada"),
      AllOf(ContainsRegex("\nlaptop [^\n]* admin/bootstrap"),
            ContainsRegex("\nheir [^\n]* Ada/laptop"), ContainsRegex("\nlong [^\n]* Ada/laptop"),
            ContainsRegex("\nchild [^\n]* Ada/long"), ContainsRegex("\nold [^\n]* -")));
  Out("for token in laptop heir long child; do serin whoami --token $(cat $token); done");
}

TEST_F(SignInMigrationTest, OnlyTheSessionsOfDisabledUsersEnd) {
  Out("serin user create ada; serin token create t --user ada");

  MigrateAfter(R"sql(
    INSERT INTO console_sessions SELECT secret_sha256, id, 'infinity' FROM tokens;
    UPDATE users SET disabled = true WHERE name = 'ada')sql");

  EXPECT_EQ(Database().Value("SELECT name FROM console_sessions JOIN tokens ON id = token_id"),
            "bootstrap");
}

TEST_F(SignInMigrationTest, OnlyRolesOnWhatHasBeenDeletedEnd) {
  Out(R"(
    serin user create ada
    serin app create platform
    for name in gone kept; do serin cluster create shop/dev $name; done
    for name in gone kept; do serin namespace create shop $name; done
    for name in dropped regranted awaited; do serin namespace create platform $name --public; done
    for scope in dev/gone dev/kept '*/gone' '*/kept' dev/default/{gone,kept,dropped,awaited}; do
      serin grant add ada --role viewer --on "shop/$scope"
    done
    serin grant add ada --role viewer --on '*/*/planned'
    serin token create ci --role viewer --on shop/dev/gone --on shop/dev/default/dropped \
      --on shop/dev/kept
    psql $SERIN_DATABASE_URL -c 'CREATE TABLE old_grants AS TABLE grants' \
      -c 'CREATE TABLE old_limits AS TABLE token_limits'
    for name in dropped regranted; do
      serin namespace override shop/dev $name
      serin namespace override shop/dev $name --remove
    done
    serin cluster delete shop/dev gone
    serin namespace delete shop gone
    serin grant add ada --role viewer --on shop/dev/default/regranted)");

  MigrateAfter(R"sql(
    INSERT INTO grants OVERRIDING SYSTEM VALUE TABLE old_grants ON CONFLICT DO NOTHING;
    INSERT INTO token_limits OVERRIDING SYSTEM VALUE TABLE old_limits ON CONFLICT DO NOTHING)sql");

  const auto none_that_is_gone = AllOf(Not(HasSubstr("gone")), Not(HasSubstr("dropped")));
  EXPECT_THAT(Out("serin grant list ada"), none_that_is_gone);
  EXPECT_EQ(Json("serin grant list ada --json").size(), 6);
  EXPECT_THAT(Out("serin token list"), AllOf(none_that_is_gone, HasSubstr("shop/dev/kept")));
}

}  // namespace
}  // namespace serin::test

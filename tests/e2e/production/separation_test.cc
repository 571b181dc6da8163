#include <fstream>

#include "absl/strings/ascii.h"

#include "client/stack/postgres.h"
#include "client/stack/stack.h"
#include "common/base/crypto.h"
#include "common/net/rpc/internal_headers.h"
#include "serin/internal/v1/config.pb.h"
#include "tests/e2e/production/dump.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/manual.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

// On what was stored while all config replicas shared a role, a credential and a key file.
class SeparationTest : public testing::Test {
 protected:
  static std::string TextIn(const std::filesystem::path& file) {
    return std::string(absl::StripAsciiWhitespace(Must(files::ReadFile(file))));
  }

  static void Start(stack::Server& server) {
    Must(server.Launch());
    Must(server.WaitUntilReady());
  }

  static void RestartWith(stack::Server& server, const Arguments& flags) {
    server.Stop();
    std::ranges::copy(flags, std::back_inserter(server.command().arguments));
    Start(server);
  }

  void TearDown() override {
    if (!HasFailure() || stack_ == nullptr) return;
    for (const stack::Server& server : stack_->servers())
      std::cout << server.name() << LastLines(LogOf(server), 20) << "\n";
  }

  // Leaves the folder as `serin up` left it then.
  void Unpack(const std::string& name) {
    recording_ = SourceFile("tests/e2e/upgrade/recorded/f24b991/" + name);
    const auto directory = Must(stack::DataDirectory::Open(data_));
    std::filesystem::copy(recording_ / "secrets", secrets_);
    std::filesystem::copy(recording_ / "snapshots/prod", snapshots_);
    const stack::Port port = Must(stack::Port::Reserve(0));
    const auto postgres = Must(stack::PreparePostgres(directory, port, /*durable=*/false));
    stack::Server server(postgres.server);
    Start(server);
    Sql(postgres.owner_url)
        .Run("CREATE ROLE serin_reader LOGIN IN ROLE pg_read_all_data PASSWORD '" +
             TextIn(secrets_ / "database-reader") + "'");
    LoadBackup(postgres.owner_url);
  }

  void LoadBackup(const std::string& url) const {
    MustRun({PostgresProgram("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1",
             "--single-transaction", "--file", recording_ / "database.sql", url});
  }

  void Prepare() { stack_ = Must(stack::Stack::Prepare(data_, {.configs = {{"prod"}}})); }

  // As an installation by hand is just after its upgrade: the replica has what it had.
  void PrepareStillShared() {
    std::filesystem::remove(secrets_ / "database-reader");
    Prepare();
    replica().command().environment["SERIN_DATABASE_URL"] = SharedUrl();
    std::filesystem::copy(secrets_ / "secret-keys", home_.path() / "shared-keys");
    std::ranges::copy(
        Arguments{"--secret_key_file=" + (home_.path() / "shared-keys").string(),
                  "--admin_credential_file=" + (recording_ / "secrets/config-credential").string(),
                  "--snapshot_dir=" + snapshots_.string()},
        std::back_inserter(replica().command().arguments));
  }

  stack::Server& replica() { return stack_->config(0); }

  std::string SharedUrl() {
    return "postgresql://serin_reader:" + TextIn(recording_ / "secrets/database-reader") + "@" +
           stack_->postgres().address() + "/serin";
  }

  Outcome Shell(const std::string& script) {
    stack::Variables variables = stack_->variables();
    variables["HOME"] = home_.path();
    variables["PATH"] =
        absl::StrCat(Must(files::ProgramDirectory()).native(), ":",
                     Must(stack::FindPostgresPrograms()).native(), ":", std::getenv("PATH"));
    return RunProgram(
        {"bash", "-ec", "source " + (recording_ / "variables").string() + "\n" + script},
        {.environment = variables, .directory = home_.path()});
  }

  // To a client of shop/prod that has its access key and no cache.
  std::string Served(const std::string& key) {
    const Outcome outcome = Shell(
        "serin run shop/prod --config " + replica().address() +
        R"sh( --access-key "$SHOP_PROD_KEY" --cache-dir "$(mktemp -dp .)" -- printenv )sh" + key);
    return outcome.exit_code == 0 ? outcome.out : outcome.err;
  }

  absl::Status ReportWithSharedCredential() {
    const rpc::Channel admin(
        stack_->admin(0).address(),
        {{rpc::kServiceCredentialHeader, TextIn(recording_ / "secrets/config-credential")}});
    return admin
        .Call<internal::v1::ReportClientsResponse>(Proto<internal::v1::ReportClientsRequest>(
            "environment: 'prod' sequence: 1 leaving: true replica { id: '" + UniqueId("r") +
            "' }"))
        .status();
  }

  void ExpectWhatWasSharedToOpenNothing() {
    EXPECT_ANY_THROW(Sql{SharedUrl()});
    EXPECT_THAT(ReportWithSharedCredential(), FailsWith(reasons::kServiceCredential));
    replica().Stop();
    Arguments command = replica().command().arguments;
    command.push_back("--secret_key_file=" + (recording_ / "secrets/secret-keys").string());
    command.emplace_back("--snapshot_dir=");
    Program(command, {.environment = replica().command().environment})
        .WaitForOutput("--secret_key_file does not have");
    Start(replica());
  }

  const files::TemporaryDirectory home_ = Must(files::TemporaryDirectory::Make("serin-shared"));
  const std::filesystem::path data_ = home_.path() / "data";
  const std::filesystem::path secrets_ = data_ / "secrets";
  const std::filesystem::path snapshots_ = home_.path() / "snapshots";
  std::filesystem::path recording_;
  std::unique_ptr<stack::Stack> stack_;
};

TEST_F(SeparationTest, SerinUpSeparatesAnOldFolderByItself) {
  Unpack("full");

  Prepare();
  Must(stack_->Start());

  EXPECT_EQ(Served("db.password"), "made-up-shop-prod\n");
  ExpectWhatWasSharedToOpenNothing();
}

TEST_F(SeparationTest, ItServesWhileSharedAndTheManualsStepsKeepSnapshotsAndBackups) {
  Unpack("full");
  PrepareStillShared();
  Start(replica());
  EXPECT_EQ(Served("db.password"), "made-up-shop-prod\n") << "from the old snapshot";
  Must(stack_->Start());
  RestartWith(replica(), {});
  EXPECT_EQ(Served("db.password"), "made-up-shop-prod\n");
  EXPECT_THAT(LogOf(replica()), HasSubstr("opens every environment"));

  const std::string credential = crypto::RandomHex(32);
  std::ofstream(secrets_ / "secret-keys", std::ios::app) << crypto::RandomHex(32) << "\n";
  std::ofstream(secrets_ / "config-credential", std::ios::app) << credential << "\n";
  RestartWith(stack_->admin(0), {});
  Must(ReportWithSharedCredential());
  const Outcome handed = Shell(
      "serin replica-secrets prod own --from data/secrets; psql -X -f own/role.sql "
      "$SERIN_DATABASE_URL");
  ASSERT_EQ(handed.exit_code, 0) << handed;
  const std::string own = home_.path() / "own";
  // The snapshot that it wrote with the shared key file is all that it has.
  replica().Stop();
  stack_->postgres().Stop();
  RestartWith(replica(), {"--database_url=postgresql://serin_config_prod@" +
                              stack_->postgres().address() + "/serin",
                          "--database_password_file=" + own + "/database-password",
                          "--admin_credential_file=" + own + "/credential",
                          "--secret_key_file=" + own + "/secret-keys"});
  EXPECT_EQ(Served("db.password"), "made-up-shop-prod\n");
  Start(stack_->postgres());
  Must(files::WritePrivateFile(secrets_ / "config-credential", credential));
  RestartWith(stack_->admin(0), {});
  const Arguments last_step =
      CodeIn("docs/operate/upgrading.md", "console", "Separating the environments");
  WaitUntil("it rotates", [&] { return Shell(last_step.at(0)).exit_code == 0; });
  const Outcome locked = Shell(absl::StrReplaceAll(
      last_step.at(1), {{"postgresql://postgres@HOST/serin", "$SERIN_DATABASE_URL"}}));
  ASSERT_EQ(locked.exit_code, 0) << locked;

  ExpectWhatWasSharedToOpenNothing();
  EXPECT_EQ(Served("db.password"), "made-up-shop-prod\n");

  stack_->admin(0).Stop();
  Sql other(absl::StrReplaceAll(stack_->database_url() + " ", {{"/serin ", "/postgres"}}));
  other.Run("DROP DATABASE serin WITH (FORCE)");
  other.Run("CREATE DATABASE serin");
  LoadBackup(stack_->database_url());
  Start(stack_->admin(0));
  ExpectWhatWasSharedToOpenNothing();
  EXPECT_EQ(Served("db.password"), "made-up-shop-prod\n") << "from the old backup";
}

TEST_F(SeparationTest, WhatWasStoredWithoutAKeyFileIsEncrypted) {
  Unpack("no-key-file");
  PrepareStillShared();
  const std::string key = Shell("printf %s $SHOP_PROD_KEY").out;
  const auto snapshot_shows_key = [&] {
    return Shows(Must(files::ReadFile(snapshots_ / "prod.config.snapshot")), key);
  };
  const std::string before = Must(files::ReadFile(recording_ / "database.sql"));
  ASSERT_TRUE(snapshot_shows_key());

  Start(replica());
  EXPECT_EQ(Served("timeout"), "10\n");
  EXPECT_TRUE(Eventually([&] { return !snapshot_shows_key(); }));
  Must(stack_->Start());
  RestartWith(replica(), {});

  EXPECT_EQ(Served("timeout"), "10\n");
  const std::string after = DumpOf(stack_->database_url());
  for (const std::string& secret : Arguments{key, "made-up-hook", "made-up-header"}) {
    EXPECT_TRUE(Shows(before, secret) && !Shows(after, secret)) << secret;
  }
  EXPECT_EQ(Sql(stack_->database_url()).Value("SELECT seal_key IS NULL FROM webhooks"), "f");
}

TEST_F(SeparationTest, AMarkReachesANamespaceThatWasDeletedBeforeTheUpgrade) {
  Unpack("full");
  Prepare();
  Must(stack_->Start());
  ASSERT_TRUE(Shows(DumpOf(stack_->database_url()), "made-up-deleted"));

  const Outcome marked =
      Shell("serin namespace create shop gone; serin secret mark shop/dev/default/gone token");

  ASSERT_EQ(marked.exit_code, 0) << marked;
  // Every secret of the recording starts so.
  EXPECT_FALSE(Shows(DumpOf(stack_->database_url()), "made-up-"));
}

}  // namespace
}  // namespace serin::test

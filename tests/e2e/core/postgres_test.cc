#include "client/stack/postgres.h"

#include <memory>

#include "absl/strings/str_replace.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// The PostgreSQL of `serin up`, alone, under a directory that only we may enter.
class PrivatePostgresTest : public ::testing::Test {
 protected:
  void Start(bool durable = false) {
    postgres_ = Must(stack::PreparePostgres(directory_, port_, durable));
    server_ = std::make_unique<stack::Server>(postgres_.server);
    Must(server_->Launch());
    Must(server_->WaitUntilReady());
  }

  files::TemporaryDirectory parent_ = Must(files::TemporaryDirectory::Make("serin-test"));
  stack::DataDirectory directory_ = Must(stack::DataDirectory::Open(parent_.path() / "it's mine"));
  stack::Port port_ = Must(stack::Port::Reserve(0));
  stack::Postgres postgres_;
  std::unique_ptr<stack::Server> server_;
};

TEST_F(PrivatePostgresTest, IsDurableUtf8AndOpenOnlyToLoopbackWithAPassword) {
  Start(/*durable=*/true);
  Sql owner(postgres_.owner_url);
  for (const auto& [setting, value] : Values{{"server_encoding", "UTF8"},
                                             {"fsync", "on"},
                                             {"synchronous_commit", "on"},
                                             {"listen_addresses", "127.0.0.1"},
                                             {"unix_socket_directories", ""}}) {
    EXPECT_EQ(owner.Value("SHOW " + setting), value) << setting;
  }
  const std::string wrong = absl::StrReplaceAll(postgres_.owner_url, {{"@", "x@"}});
  EXPECT_THAT([&] { Sql{wrong}; },
              ThrowsMessage<std::runtime_error>(HasSubstr("password authentication failed")));
}

TEST_F(PrivatePostgresTest, StartsAgainAfterSigkillWithItsData) {
  Start();
  Sql connected(postgres_.owner_url);
  connected.Run("CREATE TABLE kept AS SELECT 'yes' AS answer");
  server_->Kill();
  Start();
  EXPECT_EQ(Sql(postgres_.owner_url).Value("SELECT answer FROM kept"), "yes");
}

TEST_F(PrivatePostgresTest, DiscardsADatabaseWhoseCreationWasInterrupted) {
  Must(files::MakePrivateDirectory(directory_.unfinished_database()));
  Must(files::WritePrivateFile(directory_.unfinished_database() / "PG_VERSION", "15\n"));
  Start();
  EXPECT_EQ(Sql(postgres_.owner_url).Value("SELECT current_database()"), "serin");
  EXPECT_FALSE(files::Exists(directory_.unfinished_database()));
}

TEST_F(PrivatePostgresTest, NamesTheVersionThatAnOlderDatabaseNeeds) {
  Must(files::MakePrivateDirectory(directory_.database()));
  Must(files::WritePrivateFile(directory_.database() / "PG_VERSION", "8.4\n"));
  EXPECT_THAT(stack::PreparePostgres(directory_, port_, /*durable=*/true).status().ToString(),
              HasSubstr("PostgreSQL 8.4, which made this database"));
}

}  // namespace
}  // namespace serin::test

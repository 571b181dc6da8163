#include "client/cli/input/connection.h"

#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include "client/cli/input/contexts.h"
#include "client/cli/input/read_file.h"
#include "common/base/files.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

class CliConnectionTest : public ::testing::Test {
 protected:
  // "portal token", or the error.
  std::string Chosen(const cli::ConnectionSettings& flags,
                     const cli::ConnectionSettings& variables) {
    const absl::StatusOr<cli::Connection> chosen =
        cli::ChooseConnection({.flags = flags,
                               .variables = variables,
                               .contexts = [this] { return contexts_; },
                               .local_stack = [this] { return local_; }});
    return chosen.ok() ? chosen->portal + " " + chosen->token : chosen.status().ToString();
  }

  absl::StatusOr<cli::Contexts> contexts_ = cli::Contexts{
      .current = "dev",
      .logins = {{"dev", {"dev:1", "dev-token"}}, {"prod", {"prod:1", "prod-token"}}}};
  std::optional<cli::Login> local_ = cli::Login{"local:1", "local-token"};
};

TEST_F(CliConnectionTest, FlagsComeBeforeVariablesThenTheCurrentContextThenTheLocalStack) {
  const cli::ConnectionSettings variables{.portal = "variable:1", .token = "variable-token"};
  EXPECT_EQ(Chosen({.portal = "flag:1", .token = "flag-token"}, variables), "flag:1 flag-token");
  EXPECT_EQ(Chosen({.context = "prod"}, variables), "prod:1 prod-token");
  EXPECT_EQ(Chosen({}, variables), "variable:1 variable-token");
  EXPECT_EQ(Chosen({}, {.context = "prod"}), "prod:1 prod-token");
  EXPECT_EQ(Chosen({}, {}), "dev:1 dev-token");
  contexts_->current.clear();
  EXPECT_EQ(Chosen({}, {}), "local:1 local-token");
  EXPECT_EQ(Chosen({}, {.token = "ci-token\n"}), "local:1 ci-token");
  local_.reset();
  EXPECT_THAT(Chosen({}, {}), HasSubstr("serin up"));
}

TEST_F(CliConnectionTest, AStoredTokenGoesOnlyToItsOwnPortal) {
  EXPECT_THAT(Chosen({.portal = "other:1"}, {}), HasSubstr("no token for the portal at other:1"));
  EXPECT_THAT(Chosen({.portal = "dev:1", .context = "prod"}, {}), HasSubstr("no token"));
  EXPECT_THAT(Chosen({}, {.portal = "other:1", .context = "prod"}), HasSubstr("no token"));
  EXPECT_EQ(Chosen({.portal = "dev:1"}, {}), "dev:1 dev-token");
  EXPECT_EQ(Chosen({.portal = "local:1"}, {}), "local:1 local-token");
}

TEST_F(CliConnectionTest, AnUnknownContextIsNotReplacedByAnotherLogin) {
  EXPECT_THAT(Chosen({.context = "prd"}, {.portal = "variable:1", .token = "t"}),
              HasSubstr(R"(no context "prd"; choose from "dev", "prod")"));
}

TEST_F(CliConnectionTest, DamagedContextsMatterOnlyWhenNeeded) {
  contexts_ = absl::DataLossError("damaged");
  EXPECT_EQ(Chosen({}, {.portal = "variable:1", .token = "t"}), "variable:1 t");
  EXPECT_THAT(Chosen({}, {}), HasSubstr("damaged"));
}

TEST_F(CliConnectionTest, AWebAddressIsRefusedWithItsSource) {
  EXPECT_THAT(Chosen({}, {.portal = "http://127.0.0.1:8070", .token = "t"}),
              HasSubstr("SERIN_PORTAL: \"http://127.0.0.1:8070\" is not a gRPC address"));
}

class CliContextsTest : public ::testing::Test {
 protected:
  absl::Status Add(const std::string& name) {
    return cli::UpdateContexts(file_, [&name](cli::Contexts& contexts) {
      contexts.logins[name] = {"host:1", "token of " + name};
      return absl::OkStatus();
    });
  }

  files::TemporaryDirectory folder_ = Must(files::TemporaryDirectory::Make("serin-contexts"));
  std::filesystem::path file_ = folder_.path() / "serin/contexts.json";
};

TEST_F(CliContextsTest, AreKeptPrivateToTheUser) {
  using std::filesystem::perms;
  EXPECT_TRUE(Must(cli::LoadContexts(file_)).logins.empty());
  Must(Add("prod"));
  EXPECT_EQ(Must(Must(cli::LoadContexts(file_)).Find("prod")).token, "token of prod");
  EXPECT_EQ(std::filesystem::status(file_).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(CliContextsTest, SimultaneousLoginsAreAllKept) {
  {
    std::vector<std::jthread> logins(8);
    for (size_t i = 0; i < logins.size(); ++i) {
      logins[i] = std::jthread([this, i] { EXPECT_THAT(Add(std::to_string(i)), IsOk()); });
    }
  }
  EXPECT_EQ(Must(cli::LoadContexts(file_)).logins.size(), 8);
}

TEST_F(CliContextsTest, ADamagedFileIsNeitherOverwrittenNorQuoted) {
  Must(Add("prod"));
  const std::string damaged = R"({"current": "secret)";
  std::ofstream(file_) << damaged;
  const std::string message(Add("dev").message());
  EXPECT_THAT(message, HasSubstr("is damaged"));
  EXPECT_THAT(message, ::testing::Not(HasSubstr("secret")));
  EXPECT_EQ(Must(cli::ReadFile(file_, 100)), damaged);
}

}  // namespace
}  // namespace serin::test

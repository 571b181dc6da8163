#include <deque>
#include <map>
#include <set>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "nlohmann/json.hpp"

#include "tests/support/cluster.h"
#include "tests/support/manual.h"
#include "tests/support/program.h"
#include "tests/support/sql.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {
namespace {

using nlohmann::json;

// Runs the resolved deploy/compose.yaml without containers. Each volume is a folder, and each
// service's port a free one on loopback. A path or an address that its service could not reach is
// left as it is, and so fails. PostgreSQL's image is stood in for by a server of this machine's.
class ComposeTest : public testing::Test {
 protected:
  void SetUp() override {
    if (RunProgram({"bash", "-c", "hash docker-compose"}).exit_code != 0)
      GTEST_SKIP() << "docker-compose is not installed";
    services_ = json::parse(MustRun({"docker-compose", "--file", SourceFile("deploy/compose.yaml"),
                                     "config", "--format", "json"}))
                    .at("services");
    addresses_["postgres"]["5432"] = database_.server().address();
    for (const auto& [name, service] : services_.items()) {
      for (const char* variable : {"SERIN_GRPC_ADDRESS", "SERIN_HTTP_ADDRESS"}) {
        const std::string listener =
            service.value("environment", json::object()).value(variable, "");
        if (listener.starts_with("0.0.0.0:"))
          addresses_[name][listener.substr(8)] =
              ports_.emplace_back(Must(stack::Port::Reserve(0))).address();
      }
    }
  }

  // Where a port that the file publishes leads.
  std::map<std::string, std::string> Published() const {
    std::map<std::string, std::string> published;
    for (const auto& [name, service] : services_.items()) {
      for (const json& port : service.value("ports", json::array())) {
        published[port.at("host_ip").get<std::string>() + ":" +
                  port.at("published").get<std::string>()] =
            addresses_.at(name).at(port.at("target").dump());
      }
    }
    return published;
  }

  static bool ShareANetwork(const json& one, const json& other) {
    const json networks = one.value("networks", json::object());
    const auto items = networks.items();
    return std::any_of(items.begin(), items.end(), [&](const auto& network) {
      return other.value("networks", json::object()).contains(network.key());
    });
  }

  // Text of the service `name`, as it is on this machine.
  std::string Translate(const std::string& name, const std::string& text) const {
    std::map<std::string, std::string> replacements;
    for (const auto& [outside, address] : Published()) replacements["=" + outside] = "=" + address;
    for (const auto& [host, addresses] : addresses_) {
      for (const auto& [port, address] : addresses) {
        if (ShareANetwork(services_.at(name), services_.at(host)))
          replacements[absl::StrCat(host, ":", port)] = address;
        if (host == name)
          replacements["0.0.0.0:" + port] = replacements["127.0.0.1:" + port] = address;
      }
    }
    for (const json& volume : services_.at(name).at("volumes")) {
      const std::filesystem::path place =
          directory_.path() / volume.at("source").get<std::string>();
      if (volume.at("type") == "volume") std::filesystem::create_directories(place);
      replacements[volume.at("target")] = place;
    }
    return absl::StrReplaceAll(text, replacements);
  }

  stack::Variables EnvironmentOf(const std::string& name) const {
    stack::Variables variables = services_.at(name).at("environment");
    for (auto& [variable, value] : variables) value = Translate(name, value);
    return variables;
  }

  void MakeSecrets() const {
    const std::filesystem::path mounts = directory_.path() / "mounts";
    std::filesystem::remove_all(mounts);
    std::filesystem::create_directories(mounts / "secrets");
    for (const json& volume : services_.at("secrets").at("volumes")) {
      const std::string target = volume.at("target");
      std::filesystem::create_directory_symlink(Translate("secrets", target),
                                                mounts.string() + target);
    }
    MustRun({SourceFile("deploy/compose/make-secrets.sh"),
             mounts.string() + services_.at("secrets").at("command").at(1).get<std::string>()});
  }

  void StartPostgres() {
    database_.Create();
    stack::Variables variables = EnvironmentOf("postgres");
    EXPECT_THAT(Must(files::ReadFile(variables.at("POSTGRES_PASSWORD_FILE"))), testing::SizeIs(65));
    variables.insert({{"PGHOST", "127.0.0.1"},
                      {"PGPORT", std::to_string(database_.port())},
                      {"PGPASSWORD", Cluster::kPassword}});
    MustRun({Translate("postgres", "/docker-entrypoint-initdb.d/serin.sh")}, variables);
  }

  // With all that it depends on, and until its health check passes.
  void Up(const std::string& name) {
    if (!started_.insert(name).second) return;
    const json& service = services_.at(name);
    const json dependencies = service.value("depends_on", json::object());
    for (const auto& [other, condition] : dependencies.items()) Up(other);
    if (name == "secrets") {
      MakeSecrets();
    } else if (name == "postgres") {
      StartPostgres();
    } else {
      Arguments command = service.at("command");
      command[0] = BuiltProgram(command[0]);
      Program& program =
          programs_.emplace_back(command, RunOptions{.environment = EnvironmentOf(name)});
      Arguments check;
      for (const json& word : service.at("healthcheck").at("test")) {
        if (word != "CMD") check.push_back(Translate(name, word));
      }
      WaitUntil(name + " is healthy", [&] {
        return !program.IsRunning() ||
               RunProgram(check, {.environment = {{"no_proxy", "*"}}}).exit_code == 0;
      });
      ASSERT_TRUE(program.IsRunning()) << program.err();
    }
  }

  std::string Secret(const std::string& service, const std::string& variable) const {
    const std::string text = Must(files::ReadFile(EnvironmentOf(service).at(variable)));
    return text.substr(0, text.find('\n'));
  }

  const files::TemporaryDirectory directory_ =
      Must(files::TemporaryDirectory::Make("serin-compose"));
  json services_;
  Cluster database_{"postgres"};
  std::deque<stack::Port> ports_;
  // By service and port.
  std::map<std::string, std::map<std::string, std::string>> addresses_;
  std::set<std::string> started_;
  std::deque<Program> programs_;
};

TEST_F(ComposeTest, TheReadmesGrayStoryRunsOnItsServices) {
  for (const auto& [name, service] : services_.items()) Up(name);
  const std::string token = Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE");
  const std::filesystem::path home = directory_.path();

  const Outcome story =
      RunProgram({"bash", "-euo", "pipefail", "-c", ScriptThatChecks(CodeIn("README.md", "sh"))},
                 {.environment = {{"SERIN_PORTAL", Published().at("127.0.0.1:9070")},
                                  {"SERIN_TOKEN", token},
                                  {"HOME", home},
                                  {"PATH", absl::StrCat(Must(files::ProgramDirectory()).native(),
                                                        ":", std::getenv("PATH"))}},
                  .directory = home});
  EXPECT_EQ(story.exit_code, 0) << story;

  // A second start keeps the secrets, even one whose first copy is lost.
  const std::string password = Secret("admin", "SERIN_DATABASE_PASSWORD_FILE");
  std::filesystem::remove_all(directory_.path() / "postgres-secrets");
  MakeSecrets();
  EXPECT_EQ(Secret("admin", "SERIN_DATABASE_PASSWORD_FILE"), password);
  EXPECT_EQ(Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE"), token);

  Sql reader(absl::StrCat(
      "postgresql://serin_reader:", Secret("config-prod", "SERIN_DATABASE_PASSWORD_FILE"), "@",
      database_.server().address(), "/serin"));
  EXPECT_THAT([&] { reader.Run("DELETE FROM change_log"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("permission denied")));
}

TEST_F(ComposeTest, OnlyThePortalAndTheConfigServicesArePublished) {
  std::vector<std::string> published;
  for (const auto& [name, service] : services_.items()) {
    if (service.contains("ports")) published.push_back(name);
  }
  EXPECT_THAT(published, testing::ElementsAre("config-dev", "config-prod", "portal"));
  EXPECT_FALSE(ShareANetwork(services_.at("portal"), services_.at("postgres")));
}

}  // namespace
}  // namespace serin::test

#pragma once

#include <csignal>
#include <deque>
#include <map>
#include <regex>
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

// Runs the resolved deploy/compose.yaml without containers. Each volume is a folder, and each
// service's port a free one on loopback. A path or an address that its service could not reach is
// left as it is, and so fails. PostgreSQL's image is stood in for by a server of this machine's.
class ComposeTest : public testing::Test {
 protected:
  using Json = nlohmann::json;

  void SetUp() override {
    if (RunProgram({"bash", "-c", "hash docker-compose"}).exit_code != 0)
      GTEST_SKIP() << "docker-compose is not installed";
  }

  void Resolve(const std::vector<std::string>& files = {"compose.yaml"}) {
    Arguments command{"docker-compose"};
    for (const std::string& file : files)
      command.push_back("--file=" + SourceFile("deploy/" + file));
    command.insert(command.end(), {"config", "--format", "json"});
    services_ =
        Json::parse(MustRun(command, {{"SERIN_TLS_DIR", directory_.path()}})).at("services");
    addresses_["postgres"]["5432"] = database_.server().address();
    for (const auto& [name, service] : services_.items()) {
      for (const char* variable : {"SERIN_GRPC_ADDRESS", "SERIN_HTTP_ADDRESS"}) {
        const std::string listener =
            service.value("environment", Json::object()).value(variable, "");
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
      for (const Json& port : service.value("ports", Json::array())) {
        published[port.at("host_ip").get<std::string>() + ":" +
                  port.at("published").get<std::string>()] =
            addresses_.at(name).at(port.at("target").dump());
      }
    }
    return published;
  }

  static bool ShareANetwork(const Json& one, const Json& other) {
    const Json networks = one.value("networks", Json::object());
    const auto items = networks.items();
    return std::any_of(items.begin(), items.end(), [&](const auto& network) {
      return other.value("networks", Json::object()).contains(network.key());
    });
  }

  // Text of the service `name`, as it is on this machine.
  std::string Translate(const std::string& name, const std::string& text) const {
    std::map<std::string, std::string> replacements;
    for (const auto& [outside, address] : Published()) {
      for (const char* before : {"=", "=grpcs://"})
        replacements[before + outside] = before + address;
    }
    for (const auto& [host, addresses] : addresses_) {
      for (const auto& [port, address] : addresses) {
        if (ShareANetwork(services_.at(name), services_.at(host)))
          replacements[absl::StrCat(host, ":", port)] = address;
        if (host == name)
          replacements["0.0.0.0:" + port] = replacements["127.0.0.1:" + port] = address;
      }
    }
    for (const Json& volume : services_.at(name).at("volumes")) {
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

  // For a command in the service's container, where PostgreSQL's programs need no address.
  stack::Variables VariablesInside(const std::string& name) const {
    if (name != "postgres") return {};
    stack::Variables variables = EnvironmentOf(name);
    variables.insert({{"PGHOST", "127.0.0.1"},
                      {"PGPORT", std::to_string(database_.port())},
                      {"PGPASSWORD", Cluster::kPassword}});
    return variables;
  }

  static std::string PathWithSerin() {
    return absl::StrCat(Must(files::ProgramDirectory()).native(), ":", std::getenv("PATH"));
  }

  void MakeSecrets() const {
    const std::filesystem::path mounts = directory_.path() / "mounts";
    std::filesystem::remove_all(mounts);
    std::filesystem::create_directories(mounts / "secrets");
    for (const Json& volume : services_.at("secrets").at("volumes")) {
      const std::string target = volume.at("target");
      std::filesystem::create_directory_symlink(Translate("secrets", target),
                                                mounts.string() + target);
    }
    MustRun({SourceFile("deploy/compose/make-secrets.sh"),
             mounts.string() + services_.at("secrets").at("command").at(1).get<std::string>()},
            {{"PATH", PathWithSerin()}});
  }

  void StartPostgres() {
    database_.Create();
    const stack::Variables variables = VariablesInside("postgres");
    EXPECT_THAT(Must(files::ReadFile(variables.at("POSTGRES_PASSWORD_FILE"))), testing::SizeIs(65));
    MustRun({Translate("postgres", "/docker-entrypoint-initdb.d/serin.sh")}, variables);
  }

  std::string UrlOf(const std::string& role, const std::string& password) {
    return absl::StrCat("postgresql://", role, ":", password, "@", database_.server().address(),
                        "/serin");
  }

  // With all that it depends on, and until its health check passes.
  void Up(const std::string& name) {
    if (!started_.insert(name).second) return;
    const Json& service = services_.at(name);
    const Json dependencies = service.value("depends_on", Json::object());
    for (const auto& [other, condition] : dependencies.items()) Up(other);
    if (name == "secrets") {
      MakeSecrets();
    } else if (name == "postgres") {
      StartPostgres();
    } else if (name == "roles") {
      // In the image, the superuser has the password of this file.
      Sql(database_.url())
          .Run("ALTER ROLE postgres PASSWORD '" + Secret("postgres", "POSTGRES_PASSWORD_FILE") +
               "'");
      MustRun({Translate(name, service.at("entrypoint").at(0))}, EnvironmentOf(name));
      Sql(UrlOf("postgres", Secret("postgres", "POSTGRES_PASSWORD_FILE")))
          .Run(absl::StrCat("ALTER ROLE postgres PASSWORD '", Cluster::kPassword, "'"));
    } else {
      Arguments command = service.at("command");
      command[0] = BuiltProgram(command[0]);
      Program& program =
          programs_.try_emplace(name, command, RunOptions{.environment = EnvironmentOf(name)})
              .first->second;
      const Json& test = service.at("healthcheck").at("test");
      ASSERT_EQ(test.at(0), "CMD-SHELL");
      const std::string check = absl::StrReplaceAll(Translate(name, test.at(1)), {{"$$", "$"}});
      stack::Variables variables = EnvironmentOf(name);
      variables["no_proxy"] = "*";
      WaitUntil(name + " is healthy", [&] {
        return !program.IsRunning() ||
               RunProgram({"sh", "-c", check}, {.environment = variables}).exit_code == 0;
      });
      ASSERT_TRUE(program.IsRunning()) << program.err();
    }
  }

  void UpAll() {
    for (const auto& [name, service] : services_.items()) Up(name);
  }

  void Stop(const std::string& name) {
    programs_.at(name).Signal(SIGTERM);
    EXPECT_EQ(programs_.at(name).Wait().exit_code, 0);
    programs_.erase(name);
    started_.erase(name);
  }

  void Recreate() {
    while (!programs_.empty()) Stop(std::string(programs_.rbegin()->first));
    started_ = {"postgres"};
    Up("secrets");
    UpAll();
  }

  void DownWithVolumes() {
    programs_.clear();
    started_.clear();
    for (const auto& [name, service] : services_.items()) {
      for (const Json& volume : service.at("volumes")) {
        if (volume.at("type") == "volume")
          std::filesystem::remove_all(directory_.path() / volume.at("source").get<std::string>());
      }
    }
  }

  // Does what the `docker compose` commands under a heading of the manual would.
  void FollowTheManual(const std::string& heading,
                       const std::string& page = "docs/operate/deploying.md") {
    static const std::regex kCommand(
        R"(docker compose (stop|start|exec|run --rm)(?: -T)? (\S+) ?(.*))");
    for (const std::string& line : CodeIn(page, "console", heading)) {
      if (line == "docker compose up --detach --force-recreate") {
        Recreate();
        continue;
      }
      if (line == "docker compose run --rm secrets") {
        MakeSecrets();
        continue;
      }
      std::smatch parts;
      ASSERT_TRUE(std::regex_match(line, parts, kCommand)) << line;
      const std::string service = parts[2];
      if (parts[1] == "stop") {
        Stop(service);
      } else if (parts[1] == "start") {
        Up(service);
      } else {
        const Outcome outcome =
            RunProgram({"bash", "-ec", Translate(service, parts[3])},
                       {.environment = VariablesInside(service), .directory = directory_.path()});
        ASSERT_EQ(outcome.exit_code, 0) << line << outcome;
      }
    }
  }

  // Runs a script as the administrator.
  Outcome Shell(const std::string& script) const {
    const std::filesystem::path home = directory_.path();
    return RunProgram(
        {"bash", "-euo", "pipefail", "-c", script},
        {.environment = {{"SERIN_PORTAL", Published().at("127.0.0.1:9070")},
                         {"SERIN_TOKEN", Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE")},
                         {"HOME", home},
                         {"PATH", PathWithSerin()}},
         .directory = home});
  }

  // The README's story is for `serin up`, whose dev is open.
  static std::string ReadmesStory() {
    return absl::StrReplaceAll(
        ScriptThatChecks(CodeIn("README.md", "sh")),
        {{"serin app create shop\n",
          "serin app create shop\nSERIN_ACCESS_KEY=$(serin key create shop/dev)\n"
          "export SERIN_ACCESS_KEY\n"}});
  }

  std::string Secret(const std::string& service, const std::string& variable) const {
    const std::string text = Must(files::ReadFile(EnvironmentOf(service).at(variable)));
    return text.substr(0, text.find('\n'));
  }

  const files::TemporaryDirectory directory_ =
      Must(files::TemporaryDirectory::Make("serin-compose"));
  Json services_;
  Cluster database_{"postgres"};
  std::deque<stack::Port> ports_;
  // By service and port.
  std::map<std::string, std::map<std::string, std::string>> addresses_;
  std::set<std::string> started_;
  std::map<std::string, Program> programs_;
};

}  // namespace serin::test

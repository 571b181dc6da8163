#include "tests/e2e/upgrade/installation.h"

#include <array>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"

#include "client/stack/postgres.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

// As in record.sh.
constexpr const char* kRecordedReceiver = "http://127.0.0.1:19099";
constexpr const char* kRecordedPortal = "127.0.0.1:20070";
constexpr std::array<const char*, 2> kEnvironments = {"dev", "prod"};

// Git keeps no modes, so this restores them.
void CopyPrivately(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (!files::Exists(from)) return;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(from)) {
    if (!entry.is_regular_file()) continue;
    const std::filesystem::path copy = to / entry.path().lexically_relative(from);
    Must(files::MakePrivateDirectories(copy.parent_path()));
    Must(files::WritePrivateFile(copy, Must(files::ReadFile(entry.path()))));
  }
}

// What would turn `recorded` into `actual`, as a JSON Patch.
nlohmann::json Differences(const nlohmann::json& recorded, const nlohmann::json& actual,
                           bool allow_new_fields) {
  nlohmann::json differences = nlohmann::json::array();
  for (const nlohmann::json& step : nlohmann::json::diff(recorded, actual)) {
    const nlohmann::json::json_pointer place(step.at("path").get<std::string>());
    const bool is_new_field =
        step.at("op") == "add" && recorded.at(place.parent_pointer()).is_object();
    if (!is_new_field || !allow_new_fields) differences.push_back(step);
  }
  return differences;
}

}  // namespace

Installation::Installation(const std::string& recording, const std::string& change)
    : recording_(SourceFile("tests/e2e/upgrade/recorded/" + recording)),
      directory_(Must(files::TemporaryDirectory::Make("serin-upgrade"))) {
  const std::filesystem::path path = directory_.path() / "stack";
  {
    const auto folder = Must(stack::DataDirectory::Open(path));
    CopyPrivately(recording_ / "secrets", path / "secrets");
    RestoreDatabase(folder, change);
  }
  stack::Layout layout;
  for (const char* environment : kEnvironments) layout.configs.push_back({environment});
  stack_ = Must(stack::Stack::Prepare(path, layout));

  Must(files::MakePrivateDirectories(home() / "config/serin"));
  CopyPrivately(recording_ / "cache", home() / "cache");
  if (const std::string contexts = "config/serin/contexts.json";
      files::Exists(recording_ / contexts)) {
    Must(files::WritePrivateFile(home() / contexts, Read(contexts)));
  }
}

Installation::~Installation() {
  if (!::testing::Test::HasFailure() && std::uncaught_exceptions() == 0) return;
  for (const stack::Server& server : stack_->servers()) {
    std::cerr << "The log of " << server.name() << ":"
              << LastLines(files::ReadFile(server.log()).value_or(""), 20) << "\n";
  }
}

std::string Installation::Read(const std::string& name) const {
  std::string text = Must(files::ReadFile(recording_ / name));
  absl::StrReplaceAll({{kRecordedReceiver, receiver_.url()}}, &text);
  if (stack_ != nullptr)
    absl::StrReplaceAll({{kRecordedPortal, stack_->portal().address()}}, &text);
  return text;
}

// No code of today's makes this database, so it has only the release's roles and rights.
void Installation::RestoreDatabase(const stack::DataDirectory& folder,
                                   const std::string& change) const {
  const std::filesystem::path data = folder.database();
  Must(files::MakePrivateDirectory(data));
  const auto run = [&data](Arguments arguments, const std::string& input = "") {
    Must(RunToEnd(Must(stack::PostgresCommand(data, std::move(arguments))), input));
  };
  run({PostgresProgram("initdb"), "--username=serin", "--encoding=UTF8", "--locale=C",
       "--auth-local=reject", "--auth-host=scram-sha-256", "--no-sync"});
  run({PostgresProgram("postgres"), "--single", "--exit_on_error=on", "--fsync=off", "postgres"},
      absl::StrReplaceAll(Read("roles.sql"), {{"CREATE ROLE serin;", ""}}) +
          "CREATE DATABASE serin\n");

  const auto port = Must(stack::Port::Reserve(0));
  stack::Server server(
      {.name = "postgres",
       .command = Must(stack::PostgresCommand(
           data, {PostgresProgram("postgres"), "--listen_addresses=127.0.0.1", "--fsync=off",
                  absl::StrCat("--port=", port.number()), "--unix_socket_directories="})),
       .log = directory_.path() / "restore.log",
       .stop_signal = SIGINT,
       .is_ready = [data](pid_t id) { return stack::PostmasterIsReady(data, id); }});
  Must(server.Launch());
  Must(server.WaitUntilReady());
  const std::string password = Must(folder.LoadOrCreateSecret("database-owner")).text;
  const Outcome restored =
      RunProgram({PostgresProgram("psql"), "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1",
                  absl::StrCat("postgresql://serin:", password, "@", port.address(), "/serin")},
                 {.input = Read("database.sql") + change});
  if (restored.exit_code != 0) throw std::runtime_error(restored.err);
}

void Installation::StartFromSnapshots() {
  CopyPrivately(recording_ / "snapshots", home() / "snapshots");
  for (size_t i = 0; i < kEnvironments.size(); ++i) {
    stack::Server& replica = stack_->config(i);
    replica.command().arguments.push_back("--snapshot_dir=" +
                                          (home() / "snapshots" / kEnvironments.at(i)).native());
    // An installation keeps its shared key file until it has been separated.
    replica.command().arguments.push_back(
        "--secret_key_file=" + (stack_->directory().path() / "secrets/secret-keys").native());
    Must(replica.Launch());
    Must(replica.WaitUntilReady());
  }
}

Outcome Installation::Try(const std::string& script) {
  stack::Variables variables = stack_->variables();
  for (const absl::string_view line : absl::StrSplit(Read("variables"), '\n', absl::SkipEmpty())) {
    variables.insert(
        std::pair<std::string, std::string>(absl::StrSplit(line, absl::MaxSplits('=', 1))));
  }
  for (size_t i = 0; i < kEnvironments.size(); ++i) {
    variables[absl::StrCat("GRPC_", kEnvironments.at(i))] = stack_->config(i).address();
    variables[absl::StrCat("HTTP_", kEnvironments.at(i))] = stack_->config(i).http_address();
  }
  variables["XDG_CONFIG_HOME"] = home() / "config";
  variables["XDG_CACHE_HOME"] = variables["XDG_DATA_HOME"] = variables["HOME"] = home();
  return RunProgram(
      {"bash", "-eo", "pipefail", "-c", "PATH=$1:$PATH; source \"$2\"\n" + script, "bash",
       Must(files::ProgramDirectory()), SourceFile("tests/e2e/upgrade/clients.sh")},
      {.environment = variables, .directory = home()});
}

std::string Installation::Run(const std::string& script) {
  Outcome outcome = Try(script);
  if (outcome.exit_code == 0) return std::move(outcome.out);
  throw std::runtime_error(script + "\ngave " + ::testing::PrintToString(outcome));
}

void Installation::ExpectAnswers(const std::string& name, bool allow_new_fields) {
  const std::string lines = Read(name + ".jsonl");
  EXPECT_FALSE(lines.empty());
  for (const absl::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    const nlohmann::json recorded = nlohmann::json::parse(line);
    const auto question = recorded.at("question").get<std::string>();
    const Outcome outcome = Try(question);
    const nlohmann::json actual =
        nlohmann::json::parse(outcome.out, nullptr, /*allow_exceptions=*/false);
    if (outcome.exit_code != 0 || actual.is_discarded()) {
      ADD_FAILURE() << question << "\ngave " << outcome;
      continue;
    }
    const bool may_grow = allow_new_fields || absl::StrContains(question, "/instance/list?");
    EXPECT_EQ(Differences(recorded.at("answer"), actual, may_grow).dump(), "[]")
        << question << "\nwas answered with " << recorded.at("answer").dump();
  }
}

}  // namespace serin::test

// `serin up`, run as a user runs it.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <sstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "tests/support/sockets.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

constexpr auto kStandardPorts =
    std::to_array({8050, 8060, 9060, 8070, 9070, 8080, 9080, 8081, 9081});

// A --port-offset whose ports are free, and that no other test program takes while this lives.
class FreePortOffset {
 public:
  FreePortOffset() {
    // No two of these offsets share a port, and all lie below the ports that Linux hands out.
    for (value_ = 2000; value_ < 22000; value_ += 2000) {
      claim_ = ListenOnLoopback(kStandardPorts.front() - 1 + value_);
      if (claim_.valid() && AllFree()) return;
    }
    throw std::runtime_error("no port offset is free");
  }

  int value() const { return value_; }

  bool AllFree() const {
    return std::ranges::all_of(kStandardPorts,
                               [&](int port) { return ListenOnLoopback(port + value_).valid(); });
  }

 private:
  int value_ = 0;
  files::Descriptor claim_;
};

struct LiveProcess {
  pid_t id = 0;
  pid_t parent = 0;
  std::string name;
};

std::optional<LiveProcess> FindLiveProcess(pid_t id) {
  // "ID (NAME) STATE PARENT ..."
  const std::string line = files::ReadFile(absl::StrCat("/proc/", id, "/stat")).value_or("");
  const size_t name_start = line.find('(') + 1;
  const size_t name_end = line.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;
  LiveProcess process{.id = id, .name = line.substr(name_start, name_end - name_start)};
  char state = 0;
  std::istringstream(line.substr(name_end + 1)) >> state >> process.parent;
  if (state == 'Z') return std::nullopt;
  return process;
}

std::vector<LiveProcess> ChildrenOf(pid_t parent) {
  std::vector<LiveProcess> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    pid_t id = 0;
    if (!absl::SimpleAtoi(entry.path().filename().native(), &id)) continue;
    if (const auto process = FindLiveProcess(id); process && process->parent == parent) {
      children.push_back(*process);
    }
  }
  return children;
}

std::vector<LiveProcess> DescendantsOf(pid_t ancestor) {
  std::vector<LiveProcess> family = ChildrenOf(ancestor);
  for (size_t i = 0; i < family.size(); ++i) {
    std::ranges::copy(ChildrenOf(family[i].id), std::back_inserter(family));
  }
  return family;
}

bool AllHaveEnded(const std::vector<LiveProcess>& processes) {
  return std::ranges::none_of(processes, [](const LiveProcess& process) {
    return FindLiveProcess(process.id).has_value();
  });
}

std::filesystem::perms ModeOf(const std::filesystem::path& path) {
  return std::filesystem::status(path).permissions();
}

class UpTest : public ::testing::Test {
 protected:
  void TearDown() override {
    if (!HasFailure() || !files::Exists(data_ / "logs")) return;
    for (const auto& log : std::filesystem::directory_iterator(data_ / "logs")) {
      std::cout << log.path() << LastLines(Must(files::ReadFile(log.path())), 40) << "\n";
    }
  }

  // In a private home, with a locale that is not installed.
  RunOptions AtHome() const {
    return {.environment = {{"HOME", home()},
                            {"XDG_CONFIG_HOME", ""},
                            {"XDG_DATA_HOME", ""},
                            {"TMPDIR", home()},
                            {"LC_ALL", "xx_XX.ISO-8859-1"}},
            .directory = home()};
  }

  Arguments UpCommand(const Arguments& more = {}) const {
    Arguments command = {BuiltProgram("serin"),         "up",     "--port-offset",
                         absl::StrCat(offset_.value()), "--data", kData};
    command.insert(command.end(), more.begin(), more.end());
    return command;
  }

  Program& Launch(const Arguments& command) { return up_.emplace(command, AtHome()); }

  Program& Up() {
    Launch(UpCommand()).WaitForOutput("Serin is up");
    return *up_;
  }

  stack::Variables Exported() const { return Must(stack::ReadEnvFile(data_ / "env")); }

  Operator Admin() const {
    const stack::Variables variables = Exported();
    return {variables.at("SERIN_PORTAL"), variables.at("SERIN_TOKEN"), "shop"};
  }

  // The timeout that dev's config service gives a client of the app, once that is `expected`.
  bool EventuallyServes(const std::string& expected) const {
    const auto request = Proto<client::v1::GetConfigRequest>("client { app: 'shop' }");
    return Eventually([&] {
      const auto response =
          rpc::Channel(Address(9080)).Call<client::v1::GetConfigResponse>(request);
      return response.ok() && ValueIn(ValuesOf(response->view()), "timeout") == expected;
    });
  }

  std::string Address(int standard_port) const {
    return absl::StrCat("127.0.0.1:", standard_port + offset_.value());
  }

  const std::filesystem::path& home() const { return home_.path(); }

  // Relative, and full of what a shell would trip over.
  static constexpr const char* kData = "my stacks/it's $HOME";

  const files::TemporaryDirectory home_ = Must(files::TemporaryDirectory::Make("serin-home"));
  const std::filesystem::path data_ = home() / kData;
  const FreePortOffset offset_;
  std::optional<Program> up_;
};

TEST_F(UpTest, StartsAStackOnWhichTheCommandsThatItSuggestsWork) {
  const std::string banner = Up().out();
  for (const int port : kStandardPorts) EXPECT_THAT(banner, HasSubstr(Address(port)));

  const size_t start = banner.find("try:\n") + 5;
  const Outcome tried =
      RunProgram({"sh", "-ec", banner.substr(start, banner.find("Ctrl-C") - start)}, AtHome());

  EXPECT_EQ(tried.exit_code, 0) << tried;
  EXPECT_TRUE(EventuallyServes("30"));
  EXPECT_EQ(Exported().at("SERIN_PORTAL_URL"), "http://" + Address(8070));
  EXPECT_EQ(Sql(Exported().at("SERIN_DATABASE_URL")).Value("SHOW server_encoding"), "UTF8");
}

TEST_F(UpTest, KeepsItsSecretsFromOtherUsers) {
  using std::filesystem::perms;
  const Program& up = Up();

  EXPECT_EQ(ModeOf(home()), perms::owner_all);
  EXPECT_EQ(ModeOf(data_), perms::owner_all);
  EXPECT_EQ(ModeOf(data_ / "env"), perms::owner_read | perms::owner_write);
  std::string visible = up.out() + up.err();
  for (const LiveProcess& child : ChildrenOf(up.id())) {
    visible += Must(files::ReadFile(absl::StrCat("/proc/", child.id, "/cmdline")));
  }
  for (const auto& log : std::filesystem::directory_iterator(data_ / "logs")) {
    visible += Must(files::ReadFile(log.path()));
  }
  int secrets = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(data_ / "secrets")) {
    if (file.is_directory()) continue;
    const std::string secret = Must(files::ReadFile(file.path())).substr(0, 32);
    if (file.path().filename() == "admin-password") {
      EXPECT_THAT(up.out() + up.err(), HasSubstr("The first password is " + secret));
      visible.erase(visible.find(secret), secret.size());
    }
    EXPECT_THAT(visible, Not(HasSubstr(secret))) << file.path();
    ++secrets;
  }
  EXPECT_EQ(secrets, 14);
}

TEST_F(UpTest, InTheDefaultDirectoryOtherCommandsFindItByThemselves) {
  Launch({BuiltProgram("serin"), "up", "--json", "--port-offset", absl::StrCat(offset_.value())})
      .WaitForOutput("}\n");

  const nlohmann::json description = nlohmann::json::parse(up_->out());
  EXPECT_EQ(description.at("data").get<std::string>(),
            std::filesystem::canonical(home()) / ".local/share/serin");
  EXPECT_EQ(description.at("servers").at("portal").at("address"), Address(9070));
  const Outcome created = RunProgram({BuiltProgram("serin"), "app", "create", "shop"}, AtHome());
  EXPECT_EQ(created.exit_code, 0) << created;
}

TEST_F(UpTest, EachStopSignalEndsEverythingCleanlyAndKeepsTheDataAndToken) {
  Up();
  const stack::Variables first = Exported();
  Admin().CreateApp();
  Admin().Release({{"timeout", "30"}});

  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const std::vector<LiveProcess> children = ChildrenOf(up_->id());
    ASSERT_THAT(children, SizeIs(5));
    up_->Signal(signal);
    EXPECT_EQ(up_->Wait().exit_code, 0);
    EXPECT_TRUE(AllHaveEnded(children));
    EXPECT_FALSE(files::Exists(data_ / "env"));

    Up();
    EXPECT_EQ(Exported(), first);
    EXPECT_EQ(Admin().Resolved(), (Values{{"timeout", "30"}}));
  }
  EXPECT_THAT(Must(files::ReadFile(data_ / "logs/postgres.log")),
              Not(HasSubstr("not properly shut down")));
}

TEST_F(UpTest, AnotherOffsetMovesTheAddressThatClientsAreGiven) {
  Up().Signal(SIGTERM);
  up_->Wait();
  const FreePortOffset other;

  Launch(
      {BuiltProgram("serin"), "up", "--data", kData, "--port-offset", absl::StrCat(other.value())})
      .WaitForOutput("Serin is up");

  const auto prod =
      Must(Admin().Call<v1::Environment, v1::GetEnvironmentRequest>("name: 'envs/prod'"));
  EXPECT_EQ(prod.config_address(), absl::StrCat("127.0.0.1:", 9081 + other.value()));
}

TEST_F(UpTest, RestartsEachChildThatDies) {
  Program& up = Up();
  Admin().CreateApp();
  Admin().Release({{"timeout", "30"}});

  for (const LiveProcess& child : ChildrenOf(up.id())) kill(child.id, SIGKILL);

  for (const std::string name : {"postgres", "admin", "config-dev", "config-prod", "portal"}) {
    up.WaitForOutput(name + " was killed by signal 9; restarting it");
  }
  WaitUntil("calls get through", [&] { return Admin().Try(v1::GetCallerRequest()).ok(); });
  EXPECT_TRUE(EventuallyServes("30"));
  Admin().Release({{"timeout", "5"}});
  EXPECT_TRUE(EventuallyServes("5"));
}

TEST_F(UpTest, LeavesNoOrphanWhenItIsKilledAndStartsAgainAtOnce) {
  Up();
  Admin().CreateApp();
  Admin().Release({{"timeout", "30"}});
  const std::vector<LiveProcess> family = DescendantsOf(up_->id());
  ASSERT_GT(family.size(), 5);

  up_->Signal(SIGKILL);
  up_->Wait();
  Up();

  EXPECT_TRUE(Eventually([&] { return AllHaveEnded(family); }));
  EXPECT_TRUE(EventuallyServes("30"));
}

TEST_F(UpTest, AFirstStartThatIsCutShortDoesNoHarm) {
  for (const int signal : {SIGKILL, SIGINT}) {
    std::filesystem::remove_all(data_);
    Launch(UpCommand());
    WaitUntil("the database is being made", [&] {
      return files::Exists(data_ / "postgres.new/PG_VERSION") || files::Exists(data_ / "postgres");
    });
    up_->Signal(signal);
    up_->Wait();

    Up();
    Admin().CreateApp();
    up_->Signal(SIGTERM);
    EXPECT_EQ(up_->Wait().exit_code, 0);
  }
}

TEST_F(UpTest, ASecondOneInTheSameDirectoryIsRefusedAndDisturbsNothing) {
  Up();

  const Outcome second = RunProgram(UpCommand(), AtHome());

  EXPECT_NE(second.exit_code, 0);
  EXPECT_THAT(second.err, HasSubstr("another `serin up` is running in"));
  EXPECT_THAT(Admin().Try(v1::GetCallerRequest()), IsOk());
}

TEST_F(UpTest, NamesAPortThatIsInUseAndRemovesAStaleEnvFile) {
  Must(stack::DataDirectory::Open(data_));
  Must(stack::WriteEnvFile(data_ / "env", {{"SERIN_PORTAL", "stale"}}));
  const int port = 9081 + offset_.value();
  const files::Descriptor squatter = ListenOnLoopback(port);

  const Outcome up = RunProgram(UpCommand(), AtHome());

  EXPECT_NE(up.exit_code, 0);
  EXPECT_THAT(up.err, HasSubstr(absl::StrCat("port ", port, " is in use")));
  EXPECT_THAT(up.err, HasSubstr("--port-offset"));
  EXPECT_FALSE(files::Exists(data_ / "env"));
}

TEST_F(UpTest, ReportsAChildThatCannotStartWithItsLastWords) {
  const stack::Secret credential =
      Must(Must(stack::DataDirectory::Open(data_)).LoadOrCreateSecret("portal-credential"));
  Must(files::WritePrivateFile(credential.file, "short"));

  const Outcome up = RunProgram(UpCommand(), AtHome());

  EXPECT_NE(up.exit_code, 0);
  EXPECT_THAT(up.err, HasSubstr("admin did not start"));
  EXPECT_THAT(up.err, HasSubstr("--portal_credential_file"));
  EXPECT_THAT(up.out, IsEmpty());
  EXPECT_TRUE(offset_.AllFree());
}

TEST_F(UpTest, LeavesAloneADirectoryInWhichItWouldOverwriteAFile) {
  std::filesystem::create_directories(data_);
  std::ofstream(data_ / "env") << "mine";

  const Outcome up = RunProgram(UpCommand(), AtHome());

  EXPECT_NE(up.exit_code, 0);
  EXPECT_THAT(up.err, HasSubstr("choose another directory with --data"));
  EXPECT_EQ(Must(files::ReadFile(data_ / "env")), "mine");
}

TEST_F(UpTest, RefusesAnOffsetThatLeavesTheRangeOfPorts) {
  const Outcome up = RunProgram({BuiltProgram("serin"), "up", "--port-offset", "60000"}, AtHome());

  EXPECT_NE(up.exit_code, 0);
  EXPECT_THAT(up.err, HasSubstr("--port-offset"));
  EXPECT_TRUE(std::filesystem::is_empty(home()));
}

TEST_F(UpTest, TheDemoShowsWhoHoldsWhichValueAndLeavesNothingBehind) {
  const Outcome demo = RunProgram({BuiltProgram("serin"), "up", "--demo", "--json"}, AtHome());

  ASSERT_EQ(demo.exit_code, 0) << demo;
  std::vector<nlohmann::json> holders;
  std::vector<nlohmann::json> steps;
  for (const absl::string_view line : absl::StrSplit(demo.out, '\n', absl::SkipEmpty())) {
    holders.push_back(steps.emplace_back(nlohmann::json::parse(line)).at("holders"));
  }
  ASSERT_THAT(holders, SizeIs(10));
  EXPECT_EQ(holders[0].at("30").size(), 20);
  EXPECT_EQ(holders[1].at("10"), nlohmann::json::array({"web-01", "web-02"}));
  EXPECT_EQ(holders[3].at("10").size(), 20);
  EXPECT_EQ(holders[7].at("10").size(), 20);
  EXPECT_EQ(holders[8].at("10").size(), 20);
  EXPECT_THAT(steps[8].at("offered").at("5s").size(),
              ::testing::AllOf(::testing::Gt(0), ::testing::Lt(20)));
  EXPECT_THAT(steps[8].at("outcome").get<std::string>(), HasSubstr("rejected"));
  EXPECT_THAT(steps[9].at("outcome").get<std::string>(), HasSubstr("errors rose"));
  EXPECT_GT(steps[9].at("replaced").get<int>(), 0);
  EXPECT_TRUE(std::filesystem::is_empty(home()));
}

TEST_F(UpTest, AnInterruptedDemoFailsAndLeavesNothingBehind) {
  Program& demo = Launch({BuiltProgram("serin"), "up", "--demo"});
  WaitUntil("the demo has made its directory", [&] { return !std::filesystem::is_empty(home()); });

  demo.Signal(SIGINT);

  EXPECT_NE(demo.Wait().exit_code, 0);
  EXPECT_TRUE(std::filesystem::is_empty(home()));
}

}  // namespace
}  // namespace serin::test

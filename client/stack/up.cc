#include "client/stack/up.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"

#include "client/stack/demo.h"
#include "client/stack/replicas.h"
#include "client/stack/stack.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"
#include "serin/v1/catalog.pb.h"

namespace serin::stack {
namespace {

absl::StatusOr<Layout> StandardLayout(int offset) {
  constexpr int kLowestPort = 8050;
  constexpr int kHighestPort = 9081;
  constexpr int kLowestOffset = 1024 - kLowestPort;
  constexpr int kHighestOffset = 65535 - kHighestPort;
  if (offset < kLowestOffset || offset > kHighestOffset) {
    return absl::InvalidArgumentError(
        absl::StrCat("--port-offset must be from ", kLowestOffset, " to ", kHighestOffset));
  }
  const auto ports = [offset](int http, int grpc) {
    return Layout::Ports{.http = http + offset, .grpc = grpc + offset};
  };
  return Layout{.database_port = kLowestPort + offset,
                .admins = {ports(8060, 9060)},
                .portal = ports(8070, 9070),
                .configs = {{"dev", ports(8080, 9080)}, {"prod", ports(8081, kHighestPort)}},
                .durable = true};
}

// An environment keeps the address that it was created with, which another --port-offset makes
// wrong. An address that the user has set to some other host is left alone.
absl::Status MoveEnvironment(Stack& stack, const std::string& id, const Server& config) {
  const rpc::Channel portal = stack.ConnectAsAdministrator();
  v1::GetEnvironmentRequest get;
  get.set_name("envs/" + id);
  v1::UpdateEnvironmentRequest update;
  v1::Environment& environment = *update.mutable_environment();
  RETURN_IF_ERROR(portal.CallInto(get, environment));
  const std::string& address = environment.config_address();
  if (address == config.address() || !absl::StartsWith(address, absl::StrCat(kLoopback, ":"))) {
    return absl::OkStatus();
  }
  environment.set_config_address(config.address());
  update.mutable_update_mask()->add_paths("config_address");
  return portal.Call<v1::Environment>(update).status();
}

void MoveEnvironments(Stack& stack, const Layout& layout) {
  for (size_t i = 0; i < layout.configs.size(); ++i) {
    const std::string& id = layout.configs[i].environment;
    // Not fatal: the user may have revoked the first token.
    if (const absl::Status status = MoveEnvironment(stack, id, stack.config(i)); !status.ok()) {
      std::cerr << "warning: cannot check the address of " << id << ": " << status.message()
                << "\n";
    }
  }
}

bool IsOnPath(const std::filesystem::path& directory) {
  const char* path = std::getenv("PATH");
  for (const absl::string_view entry : absl::StrSplit(absl::NullSafeStringView(path), ':')) {
    std::error_code ignored;
    if (std::filesystem::equivalent(std::string(entry), directory, ignored)) return true;
  }
  return false;
}

std::string DescribeForPeople(Stack& stack) {
  std::string text = "Serin is up.\n\n";
  for (const Server& server : stack.servers()) {
    absl::StrAppendFormat(&text, "  %-12s %s", server.name(), server.address());
    if (!server.http_address().empty()) {
      absl::StrAppend(&text, " (gRPC)  http://", server.http_address());
    }
    text += "\n";
  }
  absl::StrAppendFormat(&text, "  %-12s %s\n\n", "logs", stack.directory().logs().native());
  const Secret& password = stack.password();
  absl::StrAppend(&text, "The console is at http://", stack.portal().http_address(),
                  "/console/\nSign in as admin. ", "The first password is ",
                  password.is_new ? password.text : "in " + password.file.native(),
                  "\n\nOr in another terminal, try:\n\n");
  if (const auto programs = files::ProgramDirectory(); programs.ok() && !IsOnPath(*programs)) {
    absl::StrAppend(&text, "  export PATH=", ShellWord(programs->native()), ":\"$PATH\"\n");
  }
  absl::StrAppend(&text, "  . ", ShellWord(EnvFileIn(stack.directory().path()).native()), R"(
  serin app create shop
  serin set shop/dev timeout=30
  serin publish shop/dev -m "First release"
  serin get shop/dev

Ctrl-C stops everything and keeps the data.
)");
  return text;
}

std::string DescribeAsJson(Stack& stack) {
  nlohmann::ordered_json description = {{"data", stack.directory().path().native()},
                                        {"envFile", EnvFileIn(stack.directory().path()).native()}};
  for (const Server& server : stack.servers()) {
    nlohmann::ordered_json& entry = description["servers"][server.name()];
    entry["address"] = server.address();
    if (!server.http_address().empty()) entry["url"] = "http://" + server.http_address();
    entry["log"] = server.log().native();
  }
  // A path need not be UTF-8.
  return description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

class Restarter {
 public:
  explicit Restarter(Server& server) : server_(server) {}

  void RestartIfDue() {
    if (server_.IsRunning()) return;
    const Clock::time_point now = Clock::now();
    if (!due_) {
      const bool ran_well = now - launched_ > kLongestDelay;
      delay_ = ran_well ? kShortestDelay : std::min(delay_ * 2, kLongestDelay);
      due_ = now + delay_;
      std::cerr << server_.name() << " " << DescribeExit(server_.ExitCode().value_or(0))
                << "; restarting it (see " << files::QuotePath(server_.log()) << ")\n";
    }
    if (now < *due_) return;
    if (const absl::Status status = server_.Launch(); !status.ok()) {
      std::cerr << status.message() << "\n";
      due_ = now + kLongestDelay;
      return;
    }
    launched_ = now;
    due_.reset();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::duration kShortestDelay = std::chrono::milliseconds(100);
  static constexpr Clock::duration kLongestDelay = std::chrono::seconds(5);

  Server& server_;
  Clock::time_point launched_ = Clock::now();
  Clock::duration delay_ = kShortestDelay;
  // Set from when a death is noticed until the next launch.
  std::optional<Clock::time_point> due_;
};

// Restarts any server that dies, and says so on standard error, until a stop is requested. One
// that keeps dying is tried less and less often.
void Supervise(Stack& stack) {
  std::vector<Restarter> restarters(stack.servers().begin(), stack.servers().end());
  absl::Status last_refresh;
  for (int64_t turn = 0; !StopRequested(); ++turn) {
    if (turn % 10 == 0) {
      const absl::Status status = RefreshSecrets(stack.directory());
      if (!status.ok() && status != last_refresh) {
        std::cerr << "cannot hand the replicas their keys: " << status.message() << "\n";
      }
      last_refresh = status;
    }
    for (Restarter& restarter : restarters) restarter.RestartIfDue();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

absl::Status RunUntilStopped(const UpOptions& options) {
  ASSIGN_OR_RETURN(Layout layout, StandardLayout(options.port_offset));
  layout.kubeconfig = options.kubeconfig;
  std::filesystem::path directory = options.data;
  if (directory.empty()) {
    ASSIGN_OR_RETURN(directory, DefaultDataDirectory());
  }
  const absl::StatusOr<std::unique_ptr<Stack>> prepared = Stack::Prepare(directory, layout);
  if (absl::IsAlreadyExists(prepared.status())) {
    return absl::AlreadyExistsError(absl::StrCat(
        prepared.status().message(), "; stop what uses it, or move every port with --port-offset ",
        options.port_offset + 100));
  }
  RETURN_IF_ERROR(prepared.status());
  Stack& stack = **prepared;

  RETURN_IF_ERROR(stack.Start());
  MoveEnvironments(stack, layout);
  RETURN_IF_ERROR(WriteEnvFile(EnvFileIn(stack.directory().path()), stack.variables()));
  std::cout << (options.json ? DescribeAsJson(stack) : DescribeForPeople(stack)) << std::flush;
  Supervise(stack);
  std::cerr << "Stopping.\n";
  return absl::OkStatus();
}

}  // namespace

absl::Status Up(const UpOptions& options) {
  CatchStopSignals();
  if (options.demo) return PlayDemo(options.json);
  const absl::Status status = RunUntilStopped(options);
  // Being stopped is how it is meant to end, however early that comes.
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace serin::stack

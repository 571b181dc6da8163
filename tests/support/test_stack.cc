#include "tests/support/test_stack.h"

#include <cstdlib>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "grpc/grpc.h"
#include "gtest/gtest.h"

#include "client/stack/postgres.h"
#include "common/base/process/process.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

// Stops the shared stack after the last test.
class TestProgram : public ::testing::Environment {
 public:
  // gRPC attends to an idle client channel only every five seconds, which would hold up each stop
  // of a server and each reconnection. The variable is read once, and the servers must not get it.
  void SetUp() override {
    constexpr const char* kPollInterval = "GRPC_CLIENT_CHANNEL_BACKUP_POLL_INTERVAL_MS";
    setenv(kPollInterval, "20", /*overwrite=*/1);
    grpc_init();
    unsetenv(kPollInterval);
  }

  void TearDown() override {
    stack.reset();
    empty_database.reset();
  }

  std::shared_ptr<TestStack> stack;
  // A data directory with only a new database in it.
  std::optional<files::TemporaryDirectory> empty_database;
};

TestProgram* const kTestProgram = [] {
  auto* owner = new TestProgram;  // GoogleTest deletes it.
  ::testing::AddGlobalTestEnvironment(owner);
  return owner;
}();

stack::Layout LayoutWith(size_t admin_replicas, size_t dev_replicas) {
  stack::Layout layout{.admins = std::vector<stack::Layout::Ports>(admin_replicas),
                       .configs = {{"dev"}, {"dev"}, {"prod"}},
                       .open_environments = {"dev", "prod"}};
  for (size_t count = 2; count < dev_replicas; ++count) layout.configs.push_back({"dev"});
  return layout;
}

// Copying a new database takes a fraction of the time that making one does.
const std::filesystem::path& WithEmptyDatabase(const std::filesystem::path& directory) {
  std::optional<files::TemporaryDirectory>& original = kTestProgram->empty_database;
  if (!original) {
    original.emplace(Must(files::TemporaryDirectory::Make("serin-test")));
    Must(stack::PreparePostgres(Must(stack::DataDirectory::Open(original->path())),
                                Must(stack::Port::Reserve(0)), /*durable=*/false));
  }
  Must(RunToEnd({.arguments = {"cp", "--archive", original->path() / ".", directory}}));
  return directory;
}

}  // namespace

std::shared_ptr<TestStack> TestStack::Shared() {
  std::shared_ptr<TestStack>& shared = kTestProgram->stack;
  if (!shared) shared = std::make_shared<TestStack>();
  // Also revives a server that crashed, so that only the test that crashed it fails.
  Must((*shared)->Start());
  return shared;
}

TestStack::TestStack(size_t admin_replicas, size_t dev_replicas)
    : directory_(Must(files::TemporaryDirectory::Make("serin-test"))),
      stack_(Must(stack::Stack::Prepare(WithEmptyDatabase(directory_.path()),
                                        LayoutWith(admin_replicas, dev_replicas)))) {}

std::string TestStack::TakeLogs() {
  std::string logs;
  for (const stack::Server& server : stack_->servers()) {
    const std::string log = files::ReadFile(server.log()).value_or("");
    const size_t taken = std::exchange(log_bytes_taken_[server.name()], log.size());
    const std::string lines = LastLines(absl::ClippedSubstr(log, taken), 40);
    if (!lines.empty()) absl::StrAppend(&logs, "The log of ", server.name(), ":", lines, "\n");
  }
  return logs;
}

}  // namespace serin::test

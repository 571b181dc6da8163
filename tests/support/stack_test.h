#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "tests/support/operator.h"
#include "tests/support/program.h"
#include "tests/support/replica.h"
#include "tests/support/sql.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_stack.h"
#include "tests/support/waiting.h"
#include "tests/support/watch_client.h"

namespace serin::test {

// A test on the shared stack, which it must leave running. It is the administrator, at work on a
// new app of its own. If it fails, the servers' logs are printed.
//
//   TEST_F(BranchTest, OnlyThePickedClientGetsTheChange) {
//     Release({{"timeout", "30"}});
//     const WatchClient& canary = Connect("id: 'web-1' labels: 'canary'");
//     StartGray({{"timeout", "5"}}, "labels: 'canary'");
//     canary.WaitFor("timeout", "5");
//     EXPECT_EQ(Served("id: 'web-2'"), (Values{{"timeout", "30"}}));
//   }
//
// A `client` is a serin.client.v1.Client in text format. Its app is this test's unless it has one.
class StackTest : public ::testing::Test, public Operator {
 protected:
  StackTest() : StackTest(TestStack::Shared()) {}
  explicit StackTest(std::shared_ptr<TestStack> stack);

  void SetUp() override;
  void TearDown() override;

  stack::Stack& stack() const { return **stack_; }
  stack::Server& postgres() const { return stack().postgres(); }
  stack::Server& admin(size_t index = 0) const { return stack().admin(index); }
  stack::Server& portal() const { return stack().portal(); }
  // Of dev, which has two unless a private stack asks for more.
  stack::Server& replica(size_t index = 0) const {
    return stack().config(index < 2 ? index : index + 1);
  }
  stack::Server& prod_replica() const { return stack().config(2); }

  // A new connection, as a superuser.
  Sql Database() const { return Sql(stack().database_url()); }

  // A client that lasts until the test ends. Successive ones take turns at the replicas of dev,
  // where they subscribe with LatestRevision() so that their first view is never an old one.
  WatchClient& Connect(const std::string& client = "",
                       const std::vector<std::string>& namespaces = {"application"});
  WatchClient& ConnectTo(const stack::Server& server, const std::string& client = "",
                         const std::vector<std::string>& namespaces = {"application"});

  // What a replica serves to a client that has seen `revision`.
  absl::StatusOr<Values> ServedBy(const stack::Server& server, int64_t revision,
                                  const std::string& client = "",
                                  const std::string& ns = "application") const;
  // What both replicas of dev serve once they have every write so far. They must agree.
  Values Served(const std::string& client = "", const std::string& ns = "application") const;
  // The revision of the latest write to dev.
  int64_t LatestRevision() const;

  // A directory that lasts until the test ends. WriteFile returns the path of a file in it.
  const std::filesystem::path& scratch() const { return scratch_.path(); }
  std::string WriteFile(const std::string& name, const std::string& content) const;

  // `options` for a user who has sourced the stack's env file, has `serin` on PATH, and whose home
  // and working directory are scratch(). What `options` already sets is kept.
  RunOptions AsUser(RunOptions options = {}) const;
  // Both run AsUser. Bash stops at the first command that fails.
  Outcome Serin(Arguments arguments, const RunOptions& options = {}) const;
  Outcome Bash(const std::string& script, const RunOptions& options = {}) const;

  // Whether a server that is not running when the test ends makes it fail.
  virtual bool MustLeaveServersRunning() const { return true; }

 private:
  client::v1::Client Identity(const std::string& client) const;

  std::shared_ptr<TestStack> stack_;
  files::TemporaryDirectory scratch_;
  std::deque<WatchClient> clients_;
};

// A test with a stack of its own, whose servers it may Stop, Kill or Signal.
class PrivateStackTest : public StackTest {
 protected:
  explicit PrivateStackTest(size_t admin_replicas = 1, size_t dev_replicas = 2)
      : StackTest(std::make_shared<TestStack>(admin_replicas, dev_replicas)) {}

  void SetUp() override;
  bool MustLeaveServersRunning() const override { return false; }

  // Starts one server, unless it is running, and waits until it is ready.
  static void Start(stack::Server& server);
  // Starts every server that is not running, and waits until calls get through again.
  void StartAll() const;
};

}  // namespace serin::test

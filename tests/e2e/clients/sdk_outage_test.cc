#include <csignal>
#include <ranges>

#include "tests/e2e/clients/sdk_support.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;

class SdkOutageTest : public WithSdk<PrivateStackTest> {
 protected:
  std::vector<std::string> BothReplicas() const {
    return {replica(0).address(), replica(1).address()};
  }

  stack::Server& FollowedBy(const sdk::Client& config) const {
    std::string address;
    WaitUntil("it connects", [&] { return !(address = config.connection().address).empty(); });
    return replica(address == replica(0).address() ? 0 : 1);
  }
};

TEST_F(SdkOutageTest, WithEverythingDownClientsStartFromTheirCache) {
  Release({{"pool", "8"}});
  const sdk::Options options = Options();
  ASSERT_EQ(sdk::Client(options).source(), sdk::Source::kRemote);
  Release({{"pool", "9"}});
  for (stack::Server& server : std::views::reverse(stack().servers())) server.Stop();

  EventLog events;
  sdk::Client config(options);
  const sdk::Subscription listening = config.OnChange(events.listener());
  EXPECT_EQ(config.source(), sdk::Source::kCache);
  EXPECT_EQ(config.GetInt("pool"), 8);

  StartAll();
  EXPECT_THAT(events.WaitFor(1), ElementsAre("pool=8>9"));
  EXPECT_EQ(config.source(), sdk::Source::kRemote);
}

TEST_F(SdkOutageTest, KillingTheReplicaMidStreamLosesAndRepeatsNoEvent) {
  Release({{"n", "0"}});
  EventLog events;
  sdk::Client config(Options({.addresses = BothReplicas()}));
  const sdk::Subscription listening = config.OnChange(events.listener());

  std::vector<std::string> expected;
  for (int n = 1; n <= 6; ++n) {
    // In turn: with the change still inside the replica, racing with it, and after it.
    stack::Server& followed = FollowedBy(config);
    if (n % 3 == 1) followed.Signal(SIGSTOP);
    Release({{"n", absl::StrCat(n)}});
    expected.push_back(absl::StrCat("n=", n - 1, ">", n));
    if (n % 3 == 0) events.WaitFor(n);
    followed.Kill();
    WaitUntil("it leaves", [&] { return &FollowedBy(config) != &followed; });
    events.WaitFor(n);
    Start(followed);
  }
  Release({{"n", "last"}});
  expected.emplace_back("n=6>last");
  EXPECT_EQ(events.WaitFor(expected.size()), expected);
}

TEST_F(SdkOutageTest, AFrozenReplicaIsLeftForADiscoveredOne) {
  Release({{"pool", "8"}});
  WaitUntil("both replicas are advertised", [&] {
    const sdk::Client probe(Options());
    const auto has_both = [&] { return probe.connection().replicas.size() == 2; };
    return serin::WaitUntil(has_both, absl::Seconds(1));
  });
  const sdk::Client config(Options());
  WaitUntil("it discovers the other", [&] { return config.connection().replicas.size() == 2; });

  replica(0).Signal(SIGSTOP);
  Release({{"pool", "9"}});
  AwaitValue(config, "pool", "9");
  EXPECT_EQ(config.connection().address, replica(1).address());
  replica(0).Kill();
}

TEST_F(SdkOutageTest, AFrozenReplicaCannotHoldUpTheConstructor) {
  Release({{"pool", "8"}});
  sdk::Options options = Options();
  options.load_timeout = std::chrono::milliseconds(50);
  replica(0).Signal(SIGSTOP);
  const sdk::Client config(options);
  EXPECT_EQ(config.source(), sdk::Source::kNone);
  EXPECT_EQ(config.GetInt("pool", 1), 1);

  replica(0).Signal(SIGCONT);
  AwaitValue(config, "pool", "8");
}

TEST_F(SdkOutageTest, ThePeriodicCheckLeavesAReplicaThatHasLostItsDatabase) {
  Release({{"pool", "8"}});
  const sdk::Options options =
      Options({.addresses = BothReplicas(), .check_interval = std::chrono::seconds(1)});
  // Replica 0 gets a database role of its own, so that it alone can be shut out.
  Database().Run("CREATE ROLE stranded SUPERUSER LOGIN PASSWORD 'stranded'");
  replica(0).Stop();
  replica(0).command().environment["SERIN_DATABASE_URL"] =
      "postgresql://stranded:stranded@" + postgres().address() + "/serin";
  Start(replica(0));
  replica(1).Stop();
  const sdk::Client config(options);
  ASSERT_EQ(config.connection().address, replica(0).address());

  Start(replica(1));
  Database().Run("ALTER ROLE stranded NOLOGIN");
  Database().Run(
      "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'stranded'");
  Release({{"pool", "9"}});
  AwaitValue(config, "pool", "9");
  EXPECT_EQ(config.connection().address, replica(1).address());

  // The checks themselves are no clients.
  AwaitListed("/releases/2", app() + "/dev");
  EXPECT_THAT(Serin({"clients", app() + "/dev", "--json"}).out,
              ::testing::Not(::testing::HasSubstr("\"watching\":false")));
}

}  // namespace
}  // namespace serin::test

#include <csignal>
#include <deque>
#include <string>

#include "nlohmann/json.hpp"

#include "tests/compat/node.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

class CtripApolloTest : public PrivateStackTest {
 protected:
  // Returns once it has read and is polling: it takes its first notification for no change.
  Program& StartClient(nlohmann::json options = nlohmann::json::object()) {
    WaitUntil("the replica has caught up",
              [&] { return StatusOfReplica(replica()).revision == LatestRevision(); });
    options["host"] = "http://" + replica().http_address();
    options["appId"] = app();
    Program& client = clients_.emplace_back(
        Arguments{"node", SERIN_COMPAT_DIR "/ctrip_apollo_client.js", options.dump()},
        WithNodePackagesOf("tests/compat"));
    client.WaitForOutput("ready ");
    WaitUntil("it polls", [&] { return StatusOfReplica(replica()).polls == std::ssize(clients_); });
    return client;
  }

 private:
  std::deque<Program> clients_;
};

TEST_F(CtripApolloTest, ReadsAndIsPushedChanges) {
  Release({{"greeting", "你好 🙂"}, {"timeout", "30"}});
  Program& client = StartClient();

  Unset("greeting");
  Release({{"timeout", "5"}, {"pool", "8"}});

  client.WaitForOutput("delete greeting\n");
  EXPECT_EQ(client.out(),
            "ready {\"greeting\":\"你好 🙂\",\"timeout\":\"30\"}\n"
            "change timeout=5\nadd pool=8\ndelete greeting\n");
}

TEST_F(CtripApolloTest, FollowsABranchThatPicksItsAddress) {
  Release({{"timeout", "30"}});
  Program& canary = StartClient({{"ip", "10.1.2.3"}});
  Program& regular = StartClient({{"ip", "10.2.2.3"}});

  StartGray({{"timeout", "5"}}, "ips: '10.1.0.0/16'");
  canary.WaitForOutput("change timeout=5\n");
  Abandon();
  canary.WaitForOutput("change timeout=30\n");
  Release({{"timeout", "60"}});

  regular.WaitForOutput("change timeout=60\n");
  EXPECT_EQ(regular.out(), "ready {\"timeout\":\"30\"}\nchange timeout=60\n");
}

TEST_F(CtripApolloTest, PublishWaitsForItUntilItIsStopped) {
  Release({{"timeout", "30"}});
  Program& client = StartClient({{"ip", "10.1.2.3"}});
  WaitUntil("it is seen to watch", [&] {
    return Serin({"clients", app() + "/dev", "--json"}).out.find("\"watching\":true") !=
           std::string::npos;
  });
  Set({{"timeout", "5"}});
  EXPECT_THAT(Serin({"publish", app() + "/dev", "--wait"}).err,
              ::testing::HasSubstr("1 of 1 clients"));

  client.Signal(SIGKILL);
  client.Wait();
  Set({{"timeout", "6"}});
  const Outcome outcome = Serin({"publish", app() + "/dev", "--wait", "--timeout", "30s"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_THAT(outcome.err, ::testing::HasSubstr("no client is watching"));
}

TEST_F(CtripApolloTest, GetsWhatWasPublishedWhileItsReplicaWasDown) {
  Release({{"timeout", "30"}});
  Program& client = StartClient();

  replica().Kill();
  Release({{"timeout", "5"}});
  Start(replica());
  client.WaitForOutput("change timeout=5\n");

  replica().Stop();
  Start(replica());
  Release({{"timeout", "6"}});

  client.WaitForOutput("change timeout=6\n");
  EXPECT_EQ(client.out(), "ready {\"timeout\":\"30\"}\nchange timeout=5\nchange timeout=6\n");
}

}  // namespace
}  // namespace serin::test

#include <optional>

#include "serin/v1/clients.pb.h"
#include "tests/e2e/clients/apollo_test.h"

namespace serin::test {
namespace {

template <typename Base>
class WithPollers : public Base {
 protected:
  // By address: "watching", "listed" or "left", and ", cut off" if it has lost its replica.
  Values Presences() const {
    Values presences;
    const auto page = Must(this->template Call<v1::ListClientsResponse, v1::ListClientsRequest>(
        "parent: '$ns' show_departed: true"));
    for (const v1::Client& client : page.clients()) {
      if (client.protocol() != v1::Client::PROTOCOL_APOLLO) continue;
      std::string& text = presences[client.ip()];
      text = client.watching() ? "watching" : "listed";
      if (client.has_depart_time()) text = "left";
      if (client.replica_lost()) text += ", cut off";
    }
    return presences;
  }

  void AwaitPresences(const Values& expected) const {
    Values last;
    EXPECT_TRUE(Eventually([&] { return (last = Presences()) == expected; }))
        << ::testing::PrintToString(last);
  }

  void FetchAs(const std::string& ip) const {
    ASSERT_EQ(this->Get(this->Configs() + "?ip=" + ip).status, 200);
  }

  HttpClient PollAs(const std::string& ip, size_t replica = 0) const {
    HttpClient poll(this->replica(replica).http_address());
    poll.Ask(this->Notifications({{"application", seen_}},
                                 "cluster=default&appId=" + this->app() + "&ip=" + ip));
    return poll;
  }

  void ReleasePool(const std::string& pool) {
    this->Release({{"pool", pool}});
    seen_ = this->LatestRevision();
  }

 private:
  int64_t seen_ = 0;
};

using ApolloPresenceTest = WithPollers<ApolloTest>;
using ApolloPresenceUnderFaultsTest = WithPollers<PrivateApolloTest>;

TEST_F(ApolloPresenceTest, AClientHasLeftOnceItsLastPollAtAnyReplicaCloses) {
  ReleasePool("20");
  FetchAs("10.0.0.1");
  FetchAs("10.0.0.2");
  const HttpClient other_process = PollAs("10.0.0.2", 1);
  std::optional<HttpClient> stopping = PollAs("10.0.0.1");
  std::optional<HttpClient> one_process = PollAs("10.0.0.2");
  AwaitPresences({{"10.0.0.1", "watching"}, {"10.0.0.2", "watching"}});

  one_process.reset();
  stopping.reset();
  AwaitPresences({{"10.0.0.1", "left"}, {"10.0.0.2", "watching"}});

  const HttpClient restarted = PollAs("10.0.0.1");
  AwaitPresences({{"10.0.0.1", "watching"}, {"10.0.0.2", "watching"}});
}

TEST_F(ApolloPresenceTest, AClientThatTakesAValueAndNeverPollsAgainHasLeft) {
  ReleasePool("20");
  FetchAs("10.0.0.1");
  FetchAs("10.0.0.2");
  HttpClient survivor = PollAs("10.0.0.2");
  HttpClient victim = PollAs("10.0.0.1");
  AwaitPresences({{"10.0.0.1", "watching"}, {"10.0.0.2", "watching"}});

  ReleasePool("0");
  ASSERT_EQ(survivor.Receive().status, 200);
  ASSERT_EQ(victim.Receive().status, 200);
  FetchAs("10.0.0.1");
  FetchAs("10.0.0.2");
  const HttpClient moved = PollAs("10.0.0.2", 1);
  AwaitPresences({{"10.0.0.1", "left"}, {"10.0.0.2", "watching"}});
}

TEST_F(ApolloPresenceTest, APollThatClaimsNoAddressSpeaksForTheFetchesFromItsOwn) {
  ReleasePool("20");
  FetchAs("10.0.0.1");
  std::optional<HttpClient> first = PollAs("");
  AwaitPresences({{"10.0.0.1", "watching"}});

  // Either poll could now be either client's.
  FetchAs("10.0.0.2");
  std::optional<HttpClient> second = PollAs("");
  AwaitPresences({{"10.0.0.1", "listed"}, {"10.0.0.2", "listed"}});

  first.reset();
  second.reset();
  AwaitPresences({{"10.0.0.1", "left"}, {"10.0.0.2", "left"}});
}

TEST_F(ApolloPresenceUnderFaultsTest, APollersReplicaStoppingIsNotThePollerLeaving) {
  ReleasePool("20");
  FetchAs("10.0.0.1");
  const HttpClient poll = PollAs("10.0.0.1");
  AwaitPresences({{"10.0.0.1", "watching"}});

  replica(0).Stop();
  Database().Run("UPDATE client_sessions SET depart_time = now(), poll_until = now()");
  AwaitPresences({{"10.0.0.1", "watching, cut off"}});
  const HttpClient moved = PollAs("10.0.0.1", 1);
  AwaitPresences({{"10.0.0.1", "watching"}});
}

TEST_F(ApolloPresenceTest, OneFetchFromAClientsAddressDoesNotTakeOverItsPolls) {
  ReleasePool("20");
  // It states an address in its fetches and none in its polls.
  FetchAs("10.0.0.1");
  std::optional<HttpClient> poll = PollAs("");
  AwaitPresences({{"10.0.0.1", "watching"}});
  ASSERT_EQ(Get(Configs()).status, 200);
  AwaitPresences({{"10.0.0.1", "watching"}, {"127.0.0.1", "listed"}});

  ReleasePool("30");
  ASSERT_EQ(poll->Receive().status, 200);
  FetchAs("10.0.0.1");
  poll.emplace(PollAs(""));
  const HttpClient second_poll = PollAs("");
  // Reports keep their order, so the polls are known by the time that this is.
  FetchAs("10.0.0.9");
  const HttpClient later = PollAs("10.0.0.9");

  AwaitPresences({{"10.0.0.1", "watching"}, {"10.0.0.9", "watching"}, {"127.0.0.1", "listed"}});
  const auto arrival =
      Must(Call<v1::WaitForClientsResponse, v1::WaitForClientsRequest>("parent: '$ns'"));
  EXPECT_EQ(arrival.state(), v1::WaitForClientsResponse::STATE_ARRIVED);
}

TEST_F(ApolloPresenceTest, ANamespaceThatIsLoadedWhileAPollIsHeldIsWatched) {
  CreateNamespace("first");
  ReleasePool("20");
  Release({{"a", "1"}}, "dev/default/first");
  WaitUntil("it is served",
            [&] { return Get("/configs/" + app() + "/default/first?ip=10.0.0.1").status == 200; });
  HttpClient held(replica().http_address());
  held.Ask(Notifications({{"first", LatestRevision()}},
                         "cluster=default&appId=" + app() + "&ip=10.0.0.1"));

  FetchAs("10.0.0.1");
  FetchAs("10.0.0.2");

  AwaitPresences({{"10.0.0.1", "watching"}, {"10.0.0.2", "listed"}});
}

}  // namespace
}  // namespace serin::test

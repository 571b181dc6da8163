#include <sys/resource.h>

#include <fstream>
#include <set>
#include <stdexcept>

#include "tests/e2e/clients/apollo_test.h"
#include "tests/support/database_link.h"

namespace serin::test {
namespace {

// The most memory that the server has held so far.
int64_t PeakMebibytes(const stack::Server& server) {
  std::ifstream status(absl::StrCat("/proc/", server.id(), "/status"));
  int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:" && status >> kibibytes) return kibibytes / 1024;
  }
  throw std::runtime_error("cannot read the memory use of " + server.name());
}

class ApolloReplicasTest : public PrivateApolloTest {
 protected:
  std::set<std::string> Discovered(const std::string& headers = "") const {
    std::set<std::string> urls;
    for (const nlohmann::json& service :
         JsonIn(Get("/services/config?appId=any&ip=10.0.0.1", headers))) {
      EXPECT_EQ(service.at("appName"), "apollo-configservice");
      urls.insert(service.at("homepageUrl").get<std::string>());
    }
    return urls;
  }

  static std::string UrlOf(const stack::Server& server) {
    return "http://" + server.http_address() + "/";
  }
};

TEST_F(ApolloReplicasTest, DiscoveryListsWhatLiveReplicasAdvertise) {
  EXPECT_TRUE(
      Eventually([&] { return Discovered() == std::set{UrlOf(replica(0)), UrlOf(replica(1))}; }));
  EXPECT_EQ(Get("/services/meta").body, "[]");
  EXPECT_EQ(Get("/services/admin").body, "[]");

  replica(1).Stop();
  RestartReplicaWith("--advertise_http_url=https://config.example/apollo");
  EXPECT_TRUE(Eventually(
      [&] { return Discovered() == std::set<std::string>{"https://config.example/apollo/"}; }));

  RestartReplicaWith("--advertise_http_url=");
  EXPECT_TRUE(Eventually([&] { return Discovered() == std::set{UrlOf(replica())}; }));
  EXPECT_THAT(Discovered("X-Forwarded-Proto: https\r\n"),
              testing::ElementsAre("https://" + replica().http_address() + "/"));
}

TEST_F(ApolloReplicasTest, ALaggingReplicaCatchesUpOnRulesAndValuesBeforeItAnswers) {
  Release({{"timeout", "30"}});
  const int64_t seen = LatestRevision();
  // From here on, replica 0 learns of a change only if a client makes it look.
  replica(0).command().arguments.emplace_back("--check_interval=1h");
  DatabaseLink link(replica(0), postgres());
  link.Set(DatabaseLink::State::kLosingNotifications);
  HttpClient prompt(replica(1).http_address());
  HttpClient lagging(replica(0).http_address());

  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  const int64_t id = LatestRevision();
  ASSERT_TRUE(Eventually([&] { return StatusOfReplica(replica(1)).revision == id; }));
  ASSERT_EQ(IdsIn(prompt.Get(Notifications({{"application", seen}}))).at("application"), id);

  ASSERT_EQ(ConfigurationsIn(lagging.Get(Configs() + "?label=canary")).at("timeout"), "30");
  EXPECT_EQ(ConfigurationsIn(lagging.Get(ConfigsAfter(id) + "&label=canary")).at("timeout"), "5");

  // Nor does it take a newer id for a foreign one, and send the client back.
  Release({{"pool", "8"}});
  lagging.Ask(Notifications({{"application", LatestRevision()}}));
  WaitForPolls(1);
  EXPECT_EQ(StatusOfReplica(replica()).revision, LatestRevision());
}

TEST_F(ApolloReplicasTest, WithTheDatabaseDownOnlyAClientThatIsAheadIsTurnedAway) {
  Release({{"timeout", "30"}});
  const int64_t id = IdsIn(Get(Notifications({{"application", -1}}))).at("application");
  portal().Stop();
  admin().Stop();
  postgres().Stop();

  EXPECT_EQ(ConfigurationsIn(Get(ConfigsAfter(id))), (Values{{"timeout", "30"}}));
  EXPECT_THAT(Get(ConfigsAfter(id + 1000)), IsHttpError(503, "try another"));
  EXPECT_THAT(Get(Notifications({{"application", id + 1000}})), IsHttpError(503, "try another"));
  HttpClient poll = Held(Notifications({{"application", id}}));

  StartAll();
  Release({{"timeout", "5"}});
  EXPECT_GT(IdsIn(poll.Receive()).at("application"), id);
}

TEST_F(ApolloReplicasTest, AThousandPollsOfALargeNamespaceShareItAndMoveToOneReplica) {
  constexpr int kClients = 1000;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const Operator other = NewApp();
  other.Release({{"timeout", "30"}});
  const std::string large(size_t{1} << 20, 'x');
  Release({{"large", large}});
  const auto hold_all_at = [&](const stack::Server& server) {
    std::vector<HttpClient> clients;
    clients.reserve(kClients);
    const std::string target = Notifications({{"application", LatestRevision()}});
    for (int i = 0; i < kClients; ++i) clients.emplace_back(server.http_address()).Ask(target);
    WaitUntil("all are held", [&] { return StatusOfReplica(server).polls == kClients; });
    return clients;
  };

  std::vector<HttpClient> clients = hold_all_at(replica(1));
  replica(1).Stop();
  for (HttpClient& client : clients) ASSERT_THAT(client.Receive(), IsHttpError(503, "try another"));
  clients.clear();

  clients = hold_all_at(replica(0));
  for (const char* round : {"1", "2", "3"}) Release({{"round", round}});
  Dial();
  const int64_t memory_before = PeakMebibytes(replica());
  for (HttpClient& client : clients) {
    ASSERT_EQ(client.Receive().status, 200);
    client.Ask(Configs());
  }

  // A gigabyte is now owed to clients that are not reading it.
  EXPECT_EQ(ConfigurationsIn(Get("/configs/" + other.app() + "/default/application")).at("timeout"),
            "30");
  const HttpResponse first = clients.front().Receive();
  EXPECT_TRUE(ConfigurationsIn(first) == (Values{{"large", large}, {"round", "3"}}));
  EXPECT_TRUE(clients.back().Receive().body == first.body);
  EXPECT_EQ(StatusOfReplica(replica()).throttled, 0);
  // A copy for each would take a thousand.
  EXPECT_LT(PeakMebibytes(replica()) - memory_before, 200);
}

// As for a client whose last fetch brought more than it had been notified of.
TEST_F(PrivateApolloTest, AReleaseKeyKeepsItsClientFromAReplicaThatIsBehind) {
  const std::string target = "/configs/" + app() + "/default/application?releaseKey=";
  Release({{"timeout", "30"}});
  DatabaseLink link(replica(1), postgres());
  link.Set(DatabaseLink::State::kCut);
  Must(ServedBy(replica(0), Release({{"timeout", "5"}}).revision()));
  const std::string key = nlohmann::json::parse(HttpGet(replica(0), target).body).at("releaseKey");

  EXPECT_EQ(HttpGet(replica(1), target + key).status, 503);
  link.Set(DatabaseLink::State::kWorking);
  EXPECT_TRUE(Eventually([&] { return HttpGet(replica(1), target + key).status == 304; }));
}

// As after a restore that only one of the replicas has seen.
TEST_F(PrivateApolloTest, AClientWhoseIdWasCorrectedIsServedOnlyAfterACheckOfTheDatabase) {
  Release({{"timeout", "30"}});
  DatabaseLink link(replica(1), postgres());
  link.Set(DatabaseLink::State::kCut);
  nlohmann::json messages =
      JsonIn(Get(Notifications({{"application", 1'000'000}}))).at(0).at("messages");
  const auto fetch = [&] {
    return HttpGet(replica(1), Configs() + "?messages=" + PercentEncoded(messages.dump())).status;
  };

  EXPECT_EQ(fetch(), 503);

  nlohmann::json& minute = messages.at("details").at("(serin)+corrected+minute");
  minute = minute.get<int64_t>() - 11;
  EXPECT_EQ(fetch(), 200);
}

}  // namespace
}  // namespace serin::test

#include <csignal>
#include <deque>

#include "absl/strings/str_cat.h"

#include "serin/v1/clients.pb.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

template <typename Base>
class WithClientList : public Base {
 protected:
  // By client id: "release 2, gray 1, rejected: too small".
  Values Standings(const std::string& place = "", const std::string& more = "") const {
    Values standings;
    const auto page = Must(this->template Call<v1::ListClientsResponse, v1::ListClientsRequest>(
        "parent: '" + this->Name(place) + "' " + more));
    for (const v1::Client& client : page.clients()) {
      std::string& text = standings[client.id()];
      text = absl::StrCat("release ", client.release());
      if (!client.branch().empty()) absl::StrAppend(&text, ", branch ", client.branch_release());
      absl::StrAppend(&text, ", ", v1::Client::State_Name(client.state()).substr(6));
      if (!client.reason().empty()) absl::StrAppend(&text, ": ", client.reason());
      if (client.replica_lost()) text += ", cut off";
      if (client.has_depart_time()) text += ", left";
    }
    return standings;
  }

  void AwaitStandings(const Values& expected, const std::string& place = "",
                      const std::string& more = "") const {
    Values last;
    EXPECT_TRUE(Eventually([&] { return (last = Standings(place, more)) == expected; }))
        << ::testing::PrintToString(last);
  }

  // A client that promises to report, as the SDK does.
  WatchClient& ConnectReporting(const std::string& id) {
    auto subscribe = this->template Request<client::v1::Subscribe>(
        "client { app: '$app' id: '" + id + "' } namespaces {} will_report: true");
    subscribe.set_revision(this->LatestRevision());
    return reporting_.emplace_back(this->replica(reporting_.size() % 2), subscribe);
  }

  Program PublishAndWait(const std::string& timeout = "60s") const {
    return Program(
        {BuiltProgram("serin"), "publish", this->app() + "/dev", "--wait", "--timeout", timeout},
        this->AsUser());
  }

 private:
  std::deque<WatchClient> reporting_;
};

using WhoRunsWhatTest = WithClientList<StackTest>;

TEST_F(WhoRunsWhatTest, EachClientIsListedWithItsReleaseBranchAndState) {
  Release({{"pool", "20"}});
  StartGray({{"pool", "0"}}, "labels: 'canary'");
  Connect("id: 'quiet'");
  Connect("id: 'happy'").ReportApplied();
  Connect("id: 'canary' labels: 'canary' ip: '10.0.0.7'").ReportRejected("pool is\n\x1b[0 zero");
  Connect("id: 'onlooker' observer: true");

  const std::string rejected = "release 1, branch 1, REJECTED: pool is\n\x1b[0 zero";
  AwaitStandings(
      {{"quiet", "release 1, DELIVERED"}, {"happy", "release 1, APPLIED"}, {"canary", rejected}});
  EXPECT_EQ(Standings("@gray"), (Values{{"canary", rejected}}));
  EXPECT_THAT(
      Serin({"clients", app() + "/dev"}).out,
      AllOf(::testing::ContainsRegex("STATE\ncanary .* 10.0.0.7 +canary .*rejected: pool is"),
            Not(HasSubstr("\x1b"))));
}

TEST_F(WhoRunsWhatTest, AnyCallerCanWaitForARelease) {
  using Arrival = v1::WaitForClientsResponse;
  const auto wait = [&](const std::string& more = "") {
    return Must(Call<Arrival, v1::WaitForClientsRequest>("parent: '$ns' " + more));
  };
  Release({{"pool", "20"}});
  WatchClient& client = ConnectReporting("web-1");
  AwaitStandings({{"web-1", "release 1, DELIVERED"}});
  const Arrival waiting = wait("timeout {}");
  EXPECT_EQ(waiting.state(), Arrival::STATE_WAITING);
  EXPECT_EQ(waiting.pending().at(0).id(), "web-1");

  client.ReportApplied();
  EXPECT_EQ(wait().state(), Arrival::STATE_ARRIVED);

  Release({{"pool", "0"}});
  client.WaitFor("pool", "0");
  client.ReportRejected("too small");
  const Arrival rejected = wait();
  EXPECT_EQ(rejected.state(), Arrival::STATE_REJECTED);
  EXPECT_EQ(rejected.rejected().at(0).reason(), "too small");
}

TEST_F(WhoRunsWhatTest, AReportCountsOnlyForAViewThatWasDeliveredOnThatStream) {
  Release({{"pool", "20"}});
  StartGray({{"pool", "0"}}, "labels: 'canary'");
  WatchClient& outsider = Connect("id: 'outsider'");
  outsider.ReportApplied();
  outsider.Send(Proto<client::v1::WatchRequest>("report { outcome: OUTCOME_REJECTED view_id: '" +
                                                Resolve("labels: 'canary'").view_id() + "' }"));
  // Requests are taken in order, so the answer to this one shows that the reports have been.
  CreateNamespace("other");
  outsider.Resubscribe({"application", "other"});
  AwaitStandings({{"outsider", "release 0, UNSPECIFIED"}}, "dev/default/other");
  EXPECT_EQ(Standings(), (Values{{"outsider", "release 1, APPLIED"}}));
}

TEST_F(WhoRunsWhatTest, ANamespacesClientsIncludeOtherClustersAndOtherApps) {
  const std::string shared = app() + ".shared";
  const std::string place = "dev/default/" + shared;
  CreatePublicNamespace(shared);
  Release({{"region", "eu"}}, place);
  const Operator reader = NewApp();
  const Operator overrider = NewApp();
  overrider.CreateOverride(place);
  overrider.Release({{"password", "hunter2"}}, place);
  Connect("id: 'far' cluster: 'unknown'", {shared});
  Connect("id: 'reader' app: '" + reader.app() + "'", {shared}).ReportRejected("eu?");
  Connect("id: 'overrider' app: '" + overrider.app() + "'", {shared}).ReportRejected("hunter2?");
  AwaitStandings({{"far", "release 1, DELIVERED"},
                  {"reader", "release 1, REJECTED: eu?"},
                  {"overrider", "release 1, REJECTED: hunter2?"}},
                 place);

  const Outcome as_viewer =
      Serin({"clients", app() + "/" + place, "--token", NewToken(v1::ROLE_VIEWER)});
  EXPECT_THAT(as_viewer.out, AllOf(HasSubstr("eu?"), Not(HasSubstr("hunter2"))));
}

TEST_F(WhoRunsWhatTest, ClientsAreListedInPages) {
  Release({{"pool", "20"}});
  for (const char* id : {"id: 'a'", "id: 'b'", "id: 'c'"}) Connect(id);
  WaitUntil("all are listed", [&] { return Standings().size() == 3; });
  const auto first =
      Must(Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns' page_size: 2"));
  Values rest = Standings("", "page_token: '" + first.next_page_token() + "'");
  EXPECT_EQ(rest.size(), 1);
  for (const v1::Client& client : first.clients()) rest[client.id()];
  EXPECT_EQ(rest.size(), 3);
}

TEST_F(WhoRunsWhatTest, EveryDeletionIsRefusedWhileClientsReadWhatWouldGo) {
  const Operator owner = NewApp();
  const std::string shared = owner.app() + ".shared";
  owner.CreatePublicNamespace(shared);
  CreateCluster("eu");
  CreateNamespace("db");
  CreateOverride("dev/eu/" + shared);
  Release({{"url", "x"}}, "dev/eu/db");
  Release({{"region", "eu"}}, "dev/eu/" + shared);
  WatchClient& client = Connect("id: 'web-1' cluster: 'eu'", {"db", shared});
  AwaitStandings({{"web-1", "release 1, DELIVERED"}}, "dev/eu/db");

  for (const Arguments& command :
       std::vector<Arguments>{{"app", "delete", app()},
                              {"cluster", "delete", app() + "/dev/eu"},
                              {"namespace", "delete", app(), "db"},
                              {"namespace", "override", app() + "/dev/eu", shared, "--remove"}}) {
    const Outcome refused = Serin(command);
    EXPECT_EQ(refused.exit_code, 1) << refused;
    EXPECT_THAT(refused.err, AllOf(HasSubstr("web-1"), HasSubstr("publish an empty release"),
                                   HasSubstr("--force")));
  }
  EXPECT_EQ(client.Value("url"), "x");

  EXPECT_EQ(Serin({"namespace", "delete", app(), "db", "--force"}).exit_code, 0);
  client.WaitFor("url", kMissing);
  client.Disconnect();
  AwaitStandings({{"web-1", "release 1, DELIVERED, left"}}, "dev/eu/" + shared,
                 "show_departed: true");
  EXPECT_EQ(Serin({"app", "delete", app()}).exit_code, 0);
}

TEST_F(WhoRunsWhatTest, PublishWaitsForEveryClientThatReports) {
  Release({{"pool", "20"}});
  WatchClient& quick = ConnectReporting("quick");
  WatchClient& slow = ConnectReporting("slow");
  Connect("id: 'never-reports'");
  WaitUntil("all are listed", [&] { return Standings().size() == 3; });

  Set({{"pool", "8"}});
  Program publish = PublishAndWait();
  quick.WaitFor("pool", "8");
  quick.ReportApplied();
  publish.WaitForOutput("2 of 3 clients");
  EXPECT_TRUE(publish.IsRunning());
  slow.WaitFor("pool", "8");
  slow.ReportApplied();
  const Outcome outcome = publish.Wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("3 of 3 clients"));
}

TEST_F(WhoRunsWhatTest, PublishFailsNamingThoseThatRejectOrStaySilent) {
  Release({{"pool", "20"}});
  WatchClient& fussy = ConnectReporting("fussy");
  WaitUntil("it is listed", [&] { return Standings().size() == 1; });

  Set({{"pool", "8"}});
  const Outcome silent = PublishAndWait("100ms").Wait();
  EXPECT_EQ(silent.exit_code, 1);
  EXPECT_THAT(silent.err, HasSubstr("fussy (127.0.0.1) has not confirmed it"));

  Set({{"pool", "0"}});
  Program publish = PublishAndWait();
  fussy.WaitFor("pool", "0");
  fussy.ReportRejected("pool must be positive");
  const Outcome rejected = publish.Wait();
  EXPECT_EQ(rejected.exit_code, 1);
  EXPECT_THAT(rejected.err, HasSubstr("fussy (127.0.0.1) rejected it: pool must be positive"));
}

TEST_F(WhoRunsWhatTest, PublishWarnsWhenItReachesNobody) {
  Set({{"pool", "20"}});
  EXPECT_THAT(PublishAndWait().Wait().err, HasSubstr("warning: no client is watching"));

  Connect("id: 'web-1'");
  StartGray({{"pool", "8"}}, "labels: 'canray'");
  Set({{"pool", "9"}}, "@gray");
  const Outcome outcome = Serin({"publish", app() + "/dev@gray", "--wait"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("warning: the branch reaches no watching client"));
}

TEST_F(WhoRunsWhatTest, AMistakeInTheWaitOptionsPublishesNothing) {
  Set({{"pool", "20"}});
  EXPECT_EQ(PublishAndWait("soon").Wait().exit_code, 1);
  EXPECT_TRUE(History().empty());
}

using WhoRunsWhatUnderFaultsTest = WithClientList<PrivateStackTest>;

TEST_F(WhoRunsWhatUnderFaultsTest, ABranchsClientsArePendingBeforeTheirReplicaKnowsOfIt) {
  Release({{"pool", "20"}});
  ConnectTo(replica(0), "id: 'canary' labels: 'canary'");
  AwaitStandings({{"canary", "release 1, DELIVERED"}});
  replica(0).Signal(SIGSTOP);
  StartGray({{"pool", "8"}}, "labels: 'canary'");
  const auto summary =
      Must(Call<v1::ClientSummary, v1::SummarizeClientsRequest>("parent: '$ns/branches/gray'"));
  replica(0).Signal(SIGCONT);
  EXPECT_EQ(summary.pending(), 1);
  EXPECT_EQ(summary.current(), 0);
}

TEST_F(WhoRunsWhatUnderFaultsTest, TheClientsOfADeadReplicaAreAwaitedAndThenGivenUp) {
  Release({{"pool", "20"}});
  ConnectTo(replica(0), "id: 'orphan'");
  WatchClient& mover = ConnectTo(replica(0), "id: 'mover'");
  WaitUntil("both are listed", [&] { return Standings().size() == 2; });
  replica(0).Kill();
  mover.Disconnect();
  Must(mover.Reconnect(replica(1)));
  AwaitStandings({{"orphan", "release 1, DELIVERED, cut off"}, {"mover", "release 1, DELIVERED"}});
  EXPECT_EQ(Must(Call<v1::ClientSummary, v1::SummarizeClientsRequest>("parent: '$ns'")).current(),
            2);

  AwaitStandings({{"mover", "release 1, DELIVERED"}});
  EXPECT_EQ(Standings("", "show_departed: true")["orphan"], "release 1, DELIVERED, cut off, left");
}

TEST_F(WhoRunsWhatUnderFaultsTest, AfterAnOutagePublishAndDeletionWaitForClientsToReconnect) {
  Release({{"pool", "20"}});
  WatchClient& client = ConnectReporting("web-1");
  client.ReportApplied();
  AwaitStandings({{"web-1", "release 1, APPLIED"}});
  replica(1).Stop();
  replica(0).Stop();
  Database().Run(
      "UPDATE config_replicas SET expire_time = expire_time - interval '1 hour'"
      " WHERE expire_time <= now()");
  Database().Run("UPDATE client_sessions SET connect_time = connect_time - interval '1 hour'");
  Start(replica(0));

  EXPECT_THAT(Serin({"app", "delete", app()}).err, HasSubstr("web-1"));
  EXPECT_THAT(Serin({"clients", app() + "/dev"}).out, HasSubstr("applied (reconnecting)"));
  Set({{"pool", "8"}});
  const Outcome early = PublishAndWait("1s").Wait();
  EXPECT_EQ(early.exit_code, 1);
  EXPECT_THAT(early.err, HasSubstr("web-1 (127.0.0.1) lost its config replica"));

  Set({{"pool", "9"}});
  Program publish = PublishAndWait();
  publish.WaitForOutput("0 of 1 clients, 1 reconnecting");
  client.Disconnect();
  Must(client.Reconnect(replica(0)));
  client.WaitFor("pool", "9");
  client.ReportApplied();
  const Outcome outcome = publish.Wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("1 of 1 clients\n"));
}

TEST_F(WhoRunsWhatUnderFaultsTest, TheListCatchesUpAfterAnOutageAndAfterLosingItsRecords) {
  Release({{"pool", "20"}});
  WatchClient& leaver = Connect("id: 'leaver'");
  WatchClient& stayer = Connect("id: 'stayer'");
  WaitUntil("both are listed", [&] { return Standings().size() == 2; });
  admin().Kill();
  leaver.Disconnect();
  stayer.ReportRejected("meanwhile");
  StartAll();
  AwaitStandings({{"stayer", "release 1, REJECTED: meanwhile"}});

  // In the order in which a report locks them, or the two could deadlock.
  Database().Run("TRUNCATE config_replicas, client_sessions");
  AwaitStandings({{"stayer", "release 1, REJECTED: meanwhile"}});
}

TEST_F(WhoRunsWhatUnderFaultsTest, ReplicasListEachOtherUntilOneStops) {
  const auto listed = [&] {
    const auto reply =
        Must(rpc::Channel(replica(0).address())
                 .Call<client::v1::ListReplicasResponse>(client::v1::ListReplicasRequest()));
    return Arguments(reply.addresses().begin(), reply.addresses().end());
  };
  EXPECT_TRUE(Eventually(
      [&] { return listed() == Arguments{replica(0).address(), replica(1).address()}; }));
  replica(1).Stop();
  EXPECT_TRUE(Eventually([&] { return listed() == Arguments{replica(0).address()}; }));
}

}  // namespace
}  // namespace serin::test

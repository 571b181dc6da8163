// The guarantees that docs/internals/architecture.md numbers, against real processes.

#include <algorithm>
#include <atomic>
#include <future>

#include "absl/strings/str_cat.h"

#include "tests/support/concurrently.h"
#include "tests/support/database_link.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::ElementsAreArray;
using ::testing::Not;
using ::testing::SizeIs;

class GuaranteeTest : public StackTest {};

class GuaranteeUnderFaultsTest : public PrivateStackTest {};

// Guarantee 1. These repeat a rollback, because one that took effect twice would go back twice.

void ReleaseVersionsUpTo(const Operator& author, int last) {
  for (int version = 1; version <= last; ++version) {
    author.Release({{"version", absl::StrCat(version)}});
  }
}

absl::StatusOr<int64_t> RollBackOnce(const Operator& responder, const std::string& request_id) {
  ASSIGN_OR_RETURN(const auto outcome, responder.Call<v1::ReleaseOutcome, v1::RollbackRequest>(
                                           "name: '$ns' request_id: '" + request_id + "'"));
  return outcome.release().number();
}

TEST_F(GuaranteeUnderFaultsTest, AnAcknowledgedWriteIsDurable) {
  Release({{"timeout", "30"}});
  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  Set({{"unpublished", "yes"}});

  for (stack::Server& server : stack().servers()) server.Kill();
  StartAll();

  EXPECT_EQ(DraftValues(), (Values{{"timeout", "30"}, {"unpublished", "yes"}}));
  EXPECT_EQ(Served(), (Values{{"timeout", "30"}}));
  EXPECT_EQ(Served("labels: 'canary'"), (Values{{"timeout", "5"}}));
}

TEST_F(GuaranteeTest, ARepeatedRequestIdTakesEffectOnce) {
  ReleaseVersionsUpTo(*this, 3);
  const std::string id = UniqueId("request");

  EXPECT_EQ(Must(RollBackOnce(*this, id)), 4);
  EXPECT_EQ(Must(RollBackOnce(*this, id)), 4);

  EXPECT_THAT(History(), SizeIs(4));
  EXPECT_EQ(Served(), (Values{{"version", "2"}}));
}

TEST_F(GuaranteeTest, ARequestIdRepeatedAtTheSameMomentTakesEffectOnce) {
  ReleaseVersionsUpTo(*this, 3);
  const std::string id = UniqueId("request");

  EXPECT_THAT(Concurrently(20, [&](int) { return Must(RollBackOnce(*this, id)); }), Each(4));

  EXPECT_THAT(History(), SizeIs(4));
}

TEST_F(GuaranteeTest, ARequestIdBelongsToOneCallerMethodAndRequest) {
  ReleaseVersionsUpTo(*this, 3);
  const std::string id = UniqueId("request");
  const std::string fields = "name: '$ns' request_id: '" + id + "'";
  ASSERT_EQ(Must(RollBackOnce(*this, id)), 4);

  EXPECT_EQ(Must(RollBackOnce(As(NewUser(v1::ROLE_RELEASER)), id)), 5);

  Set({{"version", "new"}});
  EXPECT_THAT(Try<v1::PublishRequest>(fields), IsOk());
  EXPECT_THAT(Try<v1::RollbackRequest>(fields + " to_release: 3"),
              FailsWith(reasons::kRequestIdReused));
  EXPECT_EQ(Served(), (Values{{"version", "new"}}));
}

TEST_F(GuaranteeUnderFaultsTest, ARequestIdTakesEffectOnceThoughTheCommitsReplyIsLost) {
  ReleaseVersionsUpTo(*this, 3);
  DatabaseLink link(admin(), postgres());
  StartAll();

  link.Set(DatabaseLink::State::kLosingCommitReplies);
  EXPECT_THAT(RollBackOnce(*this, "incident"), FailsWith(reasons::kOutcomeUnknown));
  admin().Kill();
  link.Set(DatabaseLink::State::kWorking);
  StartAll();

  EXPECT_THAT(History(), SizeIs(4));
  EXPECT_EQ(Must(RollBackOnce(*this, "incident")), 4);
  EXPECT_THAT(History(), SizeIs(4));
}

TEST_F(GuaranteeUnderFaultsTest, RetriedWritesTakeEffectOnceWhileTheServersAreKilled) {
  constexpr int kVersions = 30;
  ReleaseVersionsUpTo(*this, kVersions);
  std::atomic<int> acknowledged = 0;
  // Holds the writer back only so far that every kill falls before its last write.
  std::atomic<int> allowed = 0;
  auto writer = std::async(std::launch::async, [&] {
    for (int i = 1; i < kVersions; ++i) {
      WaitUntil("the writer may go on", [&] { return i <= allowed; });
      absl::StatusOr<int64_t> release;
      WaitUntil("a retry gets through", [&] {
        release = RollBackOnce(*this, absl::StrCat("undo-", i));
        return !absl::IsUnavailable(release.status());
      });
      EXPECT_EQ(Must(release), kVersions + i);
      ++acknowledged;
    }
  });

  for (stack::Server* victim : {&admin(), &postgres(), &portal()}) {
    const int target = acknowledged + 2;
    allowed = target + 6;
    WaitUntil("some writes are acknowledged", [&] { return acknowledged >= target; });
    victim->Kill();
    StartAll();
  }
  allowed = kVersions;
  writer.get();

  EXPECT_THAT(History(), SizeIs((2 * kVersions) - 1));
  EXPECT_EQ(Served(), (Values{{"version", "1"}}));
}

// Guarantee 2.

TEST_F(GuaranteeTest, EveryConnectedClientConvergesOnTheReleaseMeantForIt) {
  constexpr int kRounds = 15;
  CreateCluster("eu");
  CreateBranch();
  SetRules({"labels: 'canary'"});
  const std::vector<std::pair<std::string, std::string>> places_and_clients = {
      {"dev/default", ""}, {"dev/default@gray", "labels: 'canary'"}, {"dev/eu", "cluster: 'eu'"}};
  std::vector<std::pair<std::string, const WatchClient*>> audience;
  for (int i = 0; i < 8; ++i) {
    for (const auto& [place, client] : places_and_clients) {
      audience.emplace_back(place, &Connect(absl::StrCat("id: 'web-", i, "' ", client)));
    }
  }

  Concurrently(3, [&](int writer) {
    const std::string& place = places_and_clients[writer].first;
    for (int round = 1; round <= kRounds; ++round) {
      Release({{"source", absl::StrCat(place, " ", round)}}, place);
    }
    return Rollback(place);
  });
  Release({{"finished", "yes"}});
  Release({{"finished", "yes"}}, "dev/eu");

  for (const auto& [place, client] : audience) {
    client->WaitFor("finished", "yes");
    const std::string source = absl::StrCat(place, " ", kRounds - 1);
    EXPECT_EQ(client->values(), (Values{{"finished", "yes"}, {"source", source}}));
  }
}

TEST_F(GuaranteeUnderFaultsTest, AClientConvergesThoughItsReplicaIsNeverNotified) {
  DatabaseLink link(replica(1), postgres());
  link.Set(DatabaseLink::State::kLosingNotifications);
  const WatchClient& client = ConnectTo(replica(1));

  Release({{"timeout", "30"}});

  client.WaitFor("timeout", "30");
}

TEST_F(GuaranteeUnderFaultsTest, AClientWhoseReplicaDiesConvergesOnAnother) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  WatchClient& client = ConnectTo(replica(0));

  replica(0).Kill();
  EXPECT_TRUE(absl::IsUnavailable(client.WaitForEnd()));
  Unset("pool");
  Release({{"timeout", "5"}});
  ASSERT_THAT(client.Reconnect(replica(1)), IsOk());

  client.WaitFor("timeout", "5");
  EXPECT_EQ(client.values(), (Values{{"timeout", "5"}}));
}

// Guarantee 3.

TEST_F(GuaranteeTest, AClientSeesWholeViews) {
  constexpr int kRounds = 20;
  const auto pair = [](const std::string& layer, int round) {
    return Values{{layer + ".user", absl::StrCat(round)},
                  {layer + ".password", absl::StrCat(round)}};
  };
  Release(pair("main", 0));
  StartGray(pair("gray", 0), "labels: 'canary'");
  const std::vector<const WatchClient*> clients = {&Connect("labels: 'canary'"),
                                                   &Connect("labels: 'canary'")};

  Concurrently(2, [&](int writer) {
    for (int round = 1; round <= kRounds; ++round) {
      Release(pair(writer == 0 ? "main" : "gray", round), writer == 0 ? "" : "@gray");
    }
    return true;
  });
  Promote();

  for (const WatchClient* client : clients) {
    client->WaitForView(Resolve().view_id());
    for (const Values& view : client->ViewsSeen()) {
      EXPECT_THAT(view, SizeIs(4));
      EXPECT_EQ(ValueIn(view, "main.user"), ValueIn(view, "main.password"));
      EXPECT_EQ(ValueIn(view, "gray.user"), ValueIn(view, "gray.password"));
    }
  }
}

TEST_F(GuaranteeTest, AWriteThatChangesSeveralNamespacesArrivesAsOneStep) {
  CreateNamespace("db");
  Release({{"timeout", "30"}});
  Release({{"pool", "8"}}, "dev/default/db");
  const WatchClient& client = Connect("", {"application", "db"});

  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));

  client.WaitFor("timeout", kMissing);
  EXPECT_EQ(client.Value("pool", "db"), kMissing);
  EXPECT_THAT(client.responses().back().updates(), SizeIs(2));
}

TEST_F(GuaranteeTest, AClientThatSendsItsRevisionNeverGoesBackOnAnyReplica) {
  constexpr int kVersions = 40;
  Release({{"version", "0"}});
  WatchClient& client = Connect();

  auto writer = std::async(std::launch::async, [&] { ReleaseVersionsUpTo(*this, kVersions); });
  size_t hops = 0;
  WaitUntil("the client has the last version", [&] {
    Must(client.Reconnect(replica(++hops % 2)));
    return client.Value("version") == absl::StrCat(kVersions);
  });
  writer.get();

  std::vector<int> versions;
  for (const std::string& text : client.ValuesSeen("version")) versions.push_back(std::stoi(text));
  EXPECT_TRUE(std::ranges::is_sorted(versions)) << ::testing::PrintToString(versions);
  EXPECT_TRUE(std::ranges::is_sorted(client.responses(), {}, &client::v1::WatchResponse::revision));
}

// Replica 1 holds version 1 and knows of no other, while a client of replica 0 has version 2.
class GuaranteeOnALaggingReplicaTest : public PrivateStackTest {
 protected:
  void SetUp() override {
    PrivateStackTest::SetUp();
    const int64_t old_revision = Release({{"version", "1"}}).revision();
    replica(1).command().arguments.emplace_back("--check_interval=1h");
    link_ = std::make_unique<DatabaseLink>(replica(1), postgres());
    link_->Set(DatabaseLink::State::kLosingNotifications);

    Release({{"version", "2"}});
    client_ = &ConnectTo(replica(0));
    ASSERT_EQ(client_->Value("version"), "2");
    ASSERT_EQ(StatusOfReplica(replica(1)).revision, old_revision);
  }

  void ExpectTheClientIsSentElsewhere() {
    EXPECT_THAT(ServedBy(replica(1), client_->revision()), FailsWith(reasons::kReplicaBehind));
    EXPECT_THAT(client_->Reconnect(replica(1)), FailsWith(reasons::kReplicaBehind));
    EXPECT_THAT(client_->ValuesSeen("version"), ElementsAre("2"));
    // A client that has seen nothing newer is still served.
    EXPECT_EQ(Must(ServedBy(replica(1), /*revision=*/0)), (Values{{"version", "1"}}));
  }

  std::unique_ptr<DatabaseLink> link_;
  WatchClient* client_ = nullptr;
};

TEST_F(GuaranteeOnALaggingReplicaTest, ItCatchesUpBeforeItAnswersARead) {
  EXPECT_EQ(Must(ServedBy(replica(1), client_->revision())), (Values{{"version", "2"}}));
}

TEST_F(GuaranteeOnALaggingReplicaTest, ItCatchesUpOnValuesAndRulesBeforeItAnswersAWatch) {
  WatchClient& canary = ConnectTo(replica(0), "labels: 'canary'");
  StartGray({{"version", "gray"}}, "labels: 'canary'");
  canary.WaitFor("version", "gray");

  ASSERT_THAT(canary.Reconnect(replica(1)), IsOk());

  EXPECT_THAT(canary.ValuesSeen("version"), ElementsAre("2", "gray"));
  EXPECT_EQ(canary.revision(), LatestRevision());
}

TEST_F(GuaranteeOnALaggingReplicaTest, WithoutTheDatabaseItSendsTheClientElsewhere) {
  link_->Set(DatabaseLink::State::kCut);
  ExpectTheClientIsSentElsewhere();

  link_->Set(DatabaseLink::State::kWorking);
  EXPECT_TRUE(Eventually([&] { return client_->Reconnect(replica(1)).ok(); }));
  EXPECT_THAT(client_->ValuesSeen("version"), ElementsAre("2"));
}

TEST_F(GuaranteeOnALaggingReplicaTest, WithASilentDatabaseItSendsTheClientElsewhere) {
  link_->Set(DatabaseLink::State::kStalled);
  ExpectTheClientIsSentElsewhere();
}

// Guarantee 4.

TEST_F(GuaranteeTest, AClientOutsideABranchsRulesNeverSeesItsValues) {
  Release({{"timeout", "30"}});
  const WatchClient& insider = Connect("id: 'web-1' labels: 'canary' ip: '10.1.0.1'");
  std::vector<const WatchClient*> outsiders;
  for (const char* client : {"", "id: 'web-10'", "id: 'canary'", "labels: 'canary-2'",
                             "labels: 'web-1'", "ip: '10.2.0.1'"}) {
    outsiders.push_back(&ConnectTo(replica(0), client));
    outsiders.push_back(&ConnectTo(replica(1), client));
  }

  int round = 0;
  for (const char* rule : {"client_ids: 'web-1'", "labels: 'canary'", "ips: '10.1.0.0/16'"}) {
    const std::string main = absl::StrCat("main ", ++round);
    CreateBranch();
    Release({{"timeout", "gray"}, {"secret", "gray"}}, "@gray");
    SetRules({rule});
    insider.WaitFor("timeout", "gray");
    Release({{"timeout", main}});
    Rollback();
    Release({{"timeout", main}});
    for (const WatchClient* outsider : outsiders) outsider->WaitFor("timeout", main);
    Abandon();
    insider.WaitFor("timeout", main);
  }

  Release({{"timeout", "last"}});
  for (const WatchClient* outsider : outsiders) {
    outsider->WaitFor("timeout", "last");
    EXPECT_THAT(outsider->ValuesSeen("timeout"), Not(Contains("gray")));
    EXPECT_THAT(outsider->ValuesSeen("secret"), ElementsAre(kMissing));
  }
}

TEST_F(GuaranteeTest, APromotedClientNeverFlickersBack) {
  Release({{"version", "0"}});
  const std::vector<const WatchClient*> canaries = {&Connect("labels: 'canary'"),
                                                    &Connect("labels: 'canary'")};
  std::vector<std::string> versions = {"0"};

  for (int round = 1; round <= 15; ++round) {
    const std::string& version = versions.emplace_back(absl::StrCat(round));
    const int64_t revision = StartGray({{"version", version}}, "labels: 'canary'").revision();
    for (const WatchClient* canary : canaries) canary->WaitFor("version", version);

    auto promotion = std::async(std::launch::async, [&] { return Promote(); });
    for (size_t read = 0; read < 10; ++read) {
      EXPECT_EQ(Must(ServedBy(replica(read % 2), revision, "labels: 'canary'")),
                (Values{{"version", version}}));
    }
    // With one revision for both halves, no replica can have a state in between.
    EXPECT_EQ(promotion.get().revision(), revision + 1);
    EXPECT_EQ(LatestRevision(), revision + 1);
  }

  for (const WatchClient* canary : canaries) {
    canary->WaitForView(Resolve().view_id());
    EXPECT_THAT(canary->ValuesSeen("version"), ElementsAreArray(versions));
  }
}

// Guarantee 5.

TEST_F(GuaranteeUnderFaultsTest, WithThePortalAdminAndPostgresDownConfigReplicasKeepServing) {
  Release({{"timeout", "30"}});
  const int64_t revision = StartGray({{"timeout", "5"}}, "labels: 'canary'").revision();
  const WatchClient& stayer = ConnectTo(replica(0));
  WatchClient& mover = ConnectTo(replica(1), "labels: 'canary'");

  portal().Kill();
  admin().Kill();
  postgres().Kill();

  for (stack::Server* server : {&replica(0), &replica(1)}) {
    // This refusal shows that the replica has found the database gone.
    WaitUntil("the replica has lost the database",
              [&] { return absl::IsUnavailable(ServedBy(*server, revision + 1).status()); });
    EXPECT_TRUE(server->IsReady());
    EXPECT_EQ(Must(ServedBy(*server, revision)), (Values{{"timeout", "30"}}));
    EXPECT_EQ(ConnectTo(*server, "labels: 'canary'").Value("timeout"), "5");
  }
  EXPECT_THAT(mover.Reconnect(replica(0)), IsOk());

  StartAll();
  Promote();
  stayer.WaitFor("timeout", "5");
  EXPECT_THAT(stayer.ValuesSeen("timeout"), ElementsAre("30", "5"));
  EXPECT_THAT(mover.ValuesSeen("timeout"), ElementsAre("5"));
}

}  // namespace
}  // namespace serin::test

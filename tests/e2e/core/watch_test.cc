// What is sent on a Watch stream, and what is made of a client's reports.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class WatchTest : public StackTest {
 protected:
  // The view in the latest response, which must have exactly one update.
  static client::v1::View LastViewSentTo(const WatchClient& watcher) {
    const client::v1::WatchResponse response = watcher.responses().back();
    EXPECT_EQ(response.updates_size(), 1);
    return response.updates().at(0).view();
  }

  static std::vector<std::string> LastNamespacesSentTo(const WatchClient& watcher) {
    const client::v1::WatchResponse response = watcher.responses().back();
    std::vector<std::string> names;
    for (const auto& update : response.updates()) names.push_back(update.namespace_());
    return names;
  }

  // A stream's requests are taken in order, so this also shows that earlier reports have been.
  static void ResubscribeAndWait(WatchClient& watcher, const std::vector<std::string>& namespaces) {
    const size_t before = watcher.responses().size();
    watcher.Resubscribe(namespaces);
    WaitUntil("the subscription is answered", [&] { return watcher.responses().size() > before; });
  }

  // Publishes, and waits until both replicas hold that very release.
  void ReleaseEverywhere(const Values& values) const {
    Release(values);
    Served();
  }

  static std::vector<std::string> ManyNamespaces(int count) {
    std::vector<std::string> names;
    names.reserve(count);
    for (int i = 0; i < count; ++i) names.push_back(absl::StrCat("ns", i));
    return names;
  }
};

TEST_F(WatchTest, OneStreamFollowsFiveHundredNamespacesAndHearsOnlyOfThoseThatChange) {
  for (const char* ns : {"ns0", "ns499", "unwatched"}) CreateNamespace(ns);
  Release({{"k", "first"}}, "dev/default/ns0");
  const WatchClient& client = Connect("", ManyNamespaces(500));
  EXPECT_EQ(LastNamespacesSentTo(client), ManyNamespaces(500));
  EXPECT_EQ(client.Value("k", "ns0"), "first");

  Release({{"k", "other"}}, "dev/default/unwatched");
  StartGray({{"k", "gray"}}, "labels: 'canary'", "dev/default/ns0@gray");
  const int64_t revision = Release({{"k", "last"}}, "dev/default/ns499").revision();

  client.WaitFor("k", "last", "ns499");
  EXPECT_EQ(client.responses().size(), 2);
  EXPECT_THAT(LastNamespacesSentTo(client), ElementsAre("ns499"));
  EXPECT_EQ(client.revision(), revision);
}

TEST_F(WatchTest, OnlyChangedKeysAreSent) {
  Release({{"same", "1"}, {"changed", "1"}, {"removed", "1"}});
  const WatchClient& client = Connect();
  const std::string first = client.view_id();

  Unset("removed");
  client.WaitForRevision(Release({{"changed", "2"}, {"added", ""}}).revision());

  const client::v1::View delta = LastViewSentTo(client);
  EXPECT_EQ(delta.base_id(), first);
  EXPECT_EQ(ValuesOf(delta), (Values{{"changed", "2"}, {"added", ""}}));
  EXPECT_THAT(delta.deleted_keys(), ElementsAre("removed"));
  EXPECT_THAT(delta.releases(), ElementsAre(Name() + "/releases/2"));
}

TEST_F(WatchTest, AClientThatResumesWithTheCurrentViewIsSentNone) {
  Release({{"k", "1"}});
  WatchClient& client = ConnectTo(replica(0));

  Must(client.Reconnect(replica(1)));

  EXPECT_THAT(LastNamespacesSentTo(client), IsEmpty());
  Release({{"k", "2"}});
  client.WaitFor("k", "2");
}

TEST_F(WatchTest, AClientThatResumesOneReleaseBehindIsSentTheChanges) {
  ReleaseEverywhere({{"same", "1"}, {"k", "1"}});
  WatchClient& client = ConnectTo(replica(0));
  client.Disconnect();
  ReleaseEverywhere({{"k", "2"}});

  Must(client.Reconnect(replica(1)));

  EXPECT_EQ(ValuesOf(LastViewSentTo(client)), (Values{{"k", "2"}}));
  EXPECT_EQ(client.values(), (Values{{"same", "1"}, {"k", "2"}}));
}

TEST_F(WatchTest, AClientThatResumesFurtherBehindIsSentTheWholeView) {
  ReleaseEverywhere({{"same", "1"}, {"k", "1"}});
  WatchClient& client = ConnectTo(replica(0));
  client.Disconnect();
  ReleaseEverywhere({{"k", "2"}});
  ReleaseEverywhere({{"k", "3"}});

  Must(client.Reconnect(replica(1)));

  EXPECT_EQ(LastViewSentTo(client).base_id(), "");
  EXPECT_EQ(client.values(), (Values{{"same", "1"}, {"k", "3"}}));
}

TEST_F(WatchTest, AClientThatResumesAfterADeletionIsToldOfIt) {
  Release({{"k", "1"}});
  WatchClient& client = Connect();
  client.Disconnect();
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));

  Must(client.Reconnect(replica(1)));

  client.WaitForView("");
  EXPECT_EQ(client.values(), Values());
}

TEST_F(WatchTest, GetConfigLeavesOutAViewThatTheClientHolds) {
  auto request = Request<client::v1::GetConfigRequest>("client { app: '$app' }");
  request.set_revision(Release({{"same", "1"}, {"k", "1"}}).revision());
  request.set_view_id(Must(GetConfig(replica(0), request)).view().id());
  EXPECT_FALSE(Must(GetConfig(replica(1), request)).has_view());

  request.set_revision(Release({{"k", "2"}}).revision());
  EXPECT_EQ(ValuesOf(Must(GetConfig(replica(1), request)).view()),
            (Values{{"same", "1"}, {"k", "2"}}));
}

TEST_F(WatchTest, ANewSubscriptionReplacesTheOldAndResendsNothing) {
  for (const std::string ns : {"dropped", "kept", "added"}) {
    CreateNamespace(ns);
    Release({{"k", "1"}}, "dev/default/" + ns);
  }
  WatchClient& client = Connect("", {"dropped", "kept"});

  ResubscribeAndWait(client, {"kept", "added"});
  EXPECT_THAT(LastNamespacesSentTo(client), ElementsAre("added"));

  for (const std::string ns : {"dropped", "kept", "added"}) {
    Release({{"k", "2"}}, "dev/default/" + ns);
  }
  client.WaitFor("k", "2", "added");
  EXPECT_EQ(client.Value("k", "kept"), "2");
  EXPECT_EQ(client.Value("k", "dropped"), "1");
}

TEST_F(WatchTest, AReportCountsOnceAndOnlyForTheViewLastDelivered) {
  Release({{"k", "1"}});
  WatchClient& client = ConnectTo(replica(0), "id: 'web-1'");
  WatchClient& observer = ConnectTo(replica(0), "observer: true");
  const std::string superseded = client.view_id();
  Release({{"k", "2"}});
  client.WaitFor("k", "2");
  observer.WaitFor("k", "2");
  const ReplicaStatus before = StatusOfReplica(replica(0));
  const auto applied_and_rejected = [&] {
    ResubscribeAndWait(client, {"application"});
    ResubscribeAndWait(observer, {"application"});
    const ReplicaStatus now = StatusOfReplica(replica(0));
    return std::vector<int64_t>{now.applied - before.applied, now.rejected - before.rejected};
  };

  for (const std::string& about : {"view_id: '" + superseded + "'", std::string("view_id: 'x'"),
                                   "namespace: 'other' view_id: '" + client.view_id() + "'"}) {
    client.Send(
        Proto<client::v1::WatchRequest>("report { outcome: OUTCOME_REJECTED " + about + " }"));
  }
  observer.ReportRejected("only looking");
  EXPECT_THAT(applied_and_rejected(), ElementsAre(0, 0));

  client.ReportRejected("k must be odd");
  client.ReportRejected("k must be odd");
  EXPECT_THAT(applied_and_rejected(), ElementsAre(0, 1));

  Release({{"k", "3"}});
  client.WaitFor("k", "3");
  client.ReportApplied();
  EXPECT_THAT(applied_and_rejected(), ElementsAre(1, 1));
}

TEST_F(WatchTest, ABadRequestEndsItsOwnStreamAndNoOther) {
  const WatchClient& bystander = ConnectTo(replica(0));
  const auto ending = [&](const std::string& client, const std::vector<std::string>& namespaces) {
    return ConnectTo(replica(0), client, namespaces).WaitForEnd();
  };

  EXPECT_THAT(ending("", ManyNamespaces(501)), FailsWith(reasons::kLimitExceeded, "500"));
  EXPECT_THAT(ending("", {"../other"}), FailsWith(reasons::kInvalidName));
  EXPECT_THAT(ending("app: 'a/b'", {"application"}), FailsWith(reasons::kInvalidName));
  EXPECT_THAT(ending("ip: 'localhost'", {"application"}), FailsWith(reasons::kInvalidField));
  EXPECT_THAT(ending("id: '" + std::string(257, 'a') + "'", {"application"}),
              FailsWith(reasons::kLimitExceeded, "256"));
  WatchClient& undecided = ConnectTo(replica(0));
  undecided.Send(Proto<client::v1::WatchRequest>("report { namespace: 'application' }"));
  EXPECT_THAT(undecided.WaitForEnd(), FailsWith(reasons::kInvalidField, "outcome"));

  Release({{"k", "1"}});
  bystander.WaitFor("k", "1");
}

}  // namespace
}  // namespace serin::test

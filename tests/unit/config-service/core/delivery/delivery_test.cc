// The delivery core on a real replica, which is fed log entries instead of following a database.

#include "config-service/core/delivery/delivery.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/changelog/log.h"
#include "common/model/resolution/view.h"
#include "config-service/core/replica/replica.h"
#include "serin/internal/v1/change_log.pb.h"
#include "tests/support/fake_clock.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::config {
namespace {

using test::FailsWith;
using test::Must;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class CountingWatcher final : public Watcher {
 public:
  void Wake() override { ++wakes; }
  void Dismiss() override { dismissed = true; }

  int wakes = 0;
  bool dismissed = false;
};

class DeliveryTest : public ::testing::Test, Source {
 protected:
  // Makes `entry` the whole release of the app's namespace `application`.
  void Publish(Entry entry, const std::string& app = "shop") {
    Release release{.uid = absl::StrCat("uid ", revision_), .content = {std::move(entry)}};
    release.without_secrets = WithoutSecrets(release, Format::kProperties);
    next_.current = {std::make_shared<const Release>(std::move(release))};
    Apply({changelog::kReleases, app + "/default/application", ""});
  }

  // A key's secret is "secret of " and its id.
  void EnforceKey(const std::string& id) {
    const auto keys =
        test::Proto<internal::v1::AccessKeys>("keys { id: '" + id + "' enforced: true }");
    Apply({changelog::kAccessKeys, "shop", keys.SerializeAsString()});
  }

  static Requester WithKey(const std::string& id = "") {
    return {.client = {.app = Id("shop"), .id = "web-1"},
            .proves = [id](absl::string_view secret) { return secret == "secret of " + id; }};
  }

  absl::StatusOr<FetchResult> Fetch(Requester requester = WithKey()) {
    absl::StatusOr<FetchResult> result;
    delivery_.Fetch({std::move(requester), DefaultNamespace(), /*will_poll=*/true}, 0,
                    [&](absl::StatusOr<FetchResult> given) { result = std::move(given); });
    return result;
  }

  Subscription Watch(Requester requester = WithKey(), const std::string& view_id = "") {
    std::optional<Subscription> subscription;
    delivery_.Watch(
        {std::move(requester), {{"application", DefaultNamespace(), view_id}}}, 0,
        [&](absl::StatusOr<Subscription> given) { subscription = Must(std::move(given)); });
    subscription.value().Begin(watcher_, nullptr);
    return subscription.value();
  }

  LongPoll Poll(int64_t revision, Requester requester = WithKey()) {
    std::optional<LongPoll> poll;
    delivery_.Poll(std::move(requester), {{DefaultNamespace(), revision}},
                   [&](absl::StatusOr<LongPoll> given) { poll = Must(std::move(given)); });
    return poll.value();
  }

  static std::string ValueIn(const View& view) { return view.entries().at(0)->value.value(); }

  static internal::v1::ClientSession::Namespace Described(const Subscription& subscription) {
    internal::v1::ClientSession session;
    subscription.Describe(session);
    return session.namespaces(0);
  }

  test::FakeClock clock_;
  Replica replica_{Id("dev"), ConfigProcessors()};
  FreshnessGate gate_{replica_};
  Tracker tracker_{clock_};
  net::SlowReaders slow_readers_;
  Delivery delivery_{replica_, gate_, tracker_, slow_readers_, clock_};
  const std::shared_ptr<CountingWatcher> watcher_ = std::make_shared<CountingWatcher>();

 private:
  void Apply(changelog::Entry entry) {
    entry.revision = ++revision_;
    LogCursor::Step step{.revision = revision_, .entries = {std::move(entry)}};
    delivery_.OnChange(Must(replica_.Restore(step, *this)));
  }

  absl::StatusOr<std::vector<std::optional<ServedNamespace>>> Namespaces(
      const std::vector<changelog::Entry>& /*entries*/, const Directory& /*known*/) override {
    return std::vector<std::optional<ServedNamespace>>{next_};
  }

  absl::StatusOr<std::string> SecretOfAccessKey(const std::string& id) override {
    return "secret of " + id;
  }

  int64_t revision_ = 0;
  ServedNamespace next_;
};

TEST_F(DeliveryTest, NobodyIsServedBeforeTheFirstLoad) {
  EXPECT_EQ(Fetch().status(), FreshnessGate::NotLoaded());

  Publish({"timeout", "30"}, "other");
  EXPECT_THAT(Fetch(), FailsWith(reasons::kNotPublished, "shop/dev"));
  Publish({"timeout", "30"});
  EXPECT_EQ(ValueIn(*Must(Fetch()).view), "30");
}

TEST_F(DeliveryTest, AClientThatHasSeenMoreWaitsForACheckOfTheDatabase) {
  Publish({"timeout", "30"});
  std::string served;
  delivery_.Fetch(
      {WithKey(), DefaultNamespace()}, /*seen=*/2,
      [&](const absl::StatusOr<FetchResult>& given) { served = ValueIn(*Must(given).view); });
  EXPECT_EQ(served, "");

  gate_.BeginCheck();
  Publish({"timeout", "5"});
  gate_.EndCheck(/*succeeded=*/true);

  EXPECT_EQ(served, "5");
}

TEST_F(DeliveryTest, EveryWayInNeedsTheKey) {
  Publish({"timeout", "30"});
  EnforceKey("k1");

  EXPECT_THAT(Fetch(WithKey("k2")), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(Watch(WithKey("k2")).Next(), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(Poll(kNothingSeen, WithKey("k2")).Begin(watcher_),
              FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(tracker_.Take(10).sessions, IsEmpty());

  EXPECT_THAT(Fetch(WithKey("k1")), test::IsOk());
  EXPECT_THAT(Watch(WithKey("k1")).Next(), test::IsOk());
  EXPECT_THAT(Must(Poll(kNothingSeen, WithKey("k1")).Begin(watcher_)), SizeIs(1));
}

TEST_F(DeliveryTest, AWatcherLosesItsAccessWithItsKey) {
  Publish({"timeout", "30"});
  EnforceKey("k1");
  Subscription subscription = Watch(WithKey("k1"));
  Must(subscription.Next());

  EnforceKey("k2");

  EXPECT_EQ(watcher_->wakes, 1);
  EXPECT_THAT(subscription.Next(), FailsWith(reasons::kAccessKeyNeeded));
}

TEST_F(DeliveryTest, ASlowWatcherIsSentOneStepToTheLatest) {
  Publish({"timeout", "1"});
  Subscription subscription = Watch();
  EXPECT_EQ(Must(subscription.Next()).value().updates.at(0).base, nullptr);

  Publish({"timeout", "2"});
  Publish({"timeout", "3"});

  const Push push = Must(subscription.Next()).value();
  EXPECT_EQ(ValueIn(*push.updates.at(0).base), "1");
  EXPECT_EQ(ValueIn(*push.updates.at(0).view), "3");
  EXPECT_FALSE(Must(subscription.Next()).has_value());
}

TEST_F(DeliveryTest, AWatcherIsNotSentWhatItHoldsNorWokenForAnotherApp) {
  Publish({"timeout", "30"});
  Subscription subscription = Watch(WithKey(), Must(Fetch()).view->id());
  EXPECT_THAT(Must(subscription.Next()).value().updates, IsEmpty());

  Publish({"timeout", "5"}, "other");

  EXPECT_EQ(watcher_->wakes, 0);
}

TEST_F(DeliveryTest, OnlyAReportOnTheLastViewCountsAndItShowsNoSecret) {
  EnforceKey("k1");
  Publish({"password", "first-secret", 1, 0, /*secret=*/true});
  Subscription subscription = Watch(WithKey("k1"));
  const std::string old_id = Must(subscription.Next()).value().updates.at(0).view->id();
  Publish({"password", "hunter2-hunter2", 2, 0, /*secret=*/true});
  const std::string id = Must(subscription.Next()).value().updates.at(0).view->id();

  subscription.Report(DefaultNamespace(), old_id, v1::Client::STATE_APPLIED, "");
  EXPECT_EQ(Described(subscription).state(), v1::Client::STATE_DELIVERED);

  subscription.Report(DefaultNamespace(), id, v1::Client::STATE_REJECTED, "bad hunter2-hunter2");
  EXPECT_EQ(Described(subscription).state(), v1::Client::STATE_REJECTED);
  EXPECT_THAT(Described(subscription).reason(),
              ::testing::AllOf(::testing::StartsWith("bad "),
                               ::testing::Not(::testing::HasSubstr("hunter2"))));
}

TEST_F(DeliveryTest, APollHasNewsOnlyOnceItsNamespaceChanges) {
  Publish({"timeout", "30"});
  Publish({"timeout", "30"}, "other");
  LongPoll poll = Poll(Must(Fetch()).poll_revision);
  EXPECT_THAT(Must(poll.Begin(watcher_)), IsEmpty());

  Publish({"timeout", "5"});

  EXPECT_EQ(watcher_->wakes, 1);
  EXPECT_EQ(Must(poll.News()).at(0).revision, Must(Fetch()).poll_revision);
  poll.End(watcher_, PollEnding::kAnswered);
  EXPECT_EQ(delivery_.polls().size(), 0);
}

TEST_F(DeliveryTest, AReplicaThatIsWithheldDismissesItsWatchers) {
  Publish({"timeout", "30"});
  const Subscription subscription = Watch();

  replica_.set_withheld(true);
  delivery_.OnChange({});

  EXPECT_TRUE(watcher_->dismissed);
  EXPECT_EQ(Fetch().status(), FreshnessGate::NotLoaded());
}

TEST_F(DeliveryTest, OneThatOnlyLooksIsNotTracked) {
  Publish({"timeout", "30"});
  Requester onlooker = WithKey();
  onlooker.tracked = false;

  Must(Fetch(onlooker));
  EXPECT_THAT(tracker_.Take(10).sessions, IsEmpty());
  Must(Fetch());
  EXPECT_THAT(tracker_.Take(10).sessions, SizeIs(1));
}

}  // namespace
}  // namespace serin::config

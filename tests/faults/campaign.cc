#include "tests/faults/campaign.h"

#include <algorithm>
#include <csignal>
#include <iostream>
#include <utility>

#include "absl/time/clock.h"

#include "serin/v1/restores.pb.h"
#include "tests/faults/checker.h"
#include "tests/support/operator.h"
#include "tests/support/sql.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::faults {
namespace {

constexpr const char* kBulkyApp = "bulky";
constexpr const char* kNoisyApp = "noisy";

}  // namespace

Campaign::Campaign(Site& site, Crowd& crowd, Recorder& recorder, uint64_t seed)
    : site_(site), crowd_(crowd), recorder_(recorder), random_(seed) {
  AddKindsFor("a portal", site.portals());
  AddKindsFor("an admin replica", site.admins());
  AddKindsFor("a config replica", site.configs());
  kinds_.insert(
      kinds_.end(),
      {{"crash of PostgreSQL", [this] { site_.primary().server().Kill(); }},
       {"promotion of the standby", [this] { site_.PromoteStandby(); }, true},
       {"clients that never read", [this] { AttachStalledReaders(); }, true, true},
       {"SIGSTOP of a config replica until its clients have left",
        [this] { FreezeUntilClientsLeave(); }, true, true},
       {"schema upgrade under a running rollout", [this] { UpgradeSchema(); }, true, true},
       {"noisy tenant", [this] { BeNoisy(); }},
       {"full disk under the clients' caches", [this] { FillClientsDisk(); }, true, true},
       {"loss of every server", [this] { StopEverything(); }, true},
       {"restore of an older backup", [this] { RestoreBackup(); }, true, true}});
  test::Operator(site.PortalAddresses()[0], site.token(), kBulkyApp).CreateApp();
  const test::Operator noisy(site.PortalAddresses()[0], site.token(), kNoisyApp);
  noisy.CreateApp();
  noisy.Release(test::LargeValues(0));
}

void Campaign::AddKindsFor(const std::string& service, std::vector<Site::Replica>& replicas) {
  const auto victim = [this, &replicas]() -> Site::Replica& { return replicas[random_() % 2]; };
  kinds_.push_back({"SIGKILL of " + service, [=] { victim().server.Kill(); }});
  kinds_.push_back({"SIGSTOP of " + service, [=] { victim().server.Signal(SIGSTOP); }});
  kinds_.push_back({"SIGTERM of " + service, [=] { victim().server.Stop(); }, true});
  if (replicas[0].from_callers.empty()) return;
  const auto add = [&](const std::string& name, std::vector<Cable*> Site::Replica::* cables,
                       Cable::State state) {
    kinds_.push_back({name, [=] {
                        for (Cable* cable : victim().*cables) cable->Set(state);
                      }});
  };
  add("cut between " + service + " and PostgreSQL", &Site::Replica::to_databases,
      Cable::State::kCut);
  add("cut between " + service + " and its callers", &Site::Replica::from_callers,
      Cable::State::kCut);
  add("black hole between " + service + " and PostgreSQL", &Site::Replica::to_databases,
      Cable::State::kBlackHoled);
  add("black hole between " + service + " and its callers", &Site::Replica::from_callers,
      Cable::State::kBlackHoled);
}

const Campaign::Kind& Campaign::NextKind() {
  if (deck_.empty()) {
    for (const Kind& kind : kinds_) {
      if (!kind.is_slow || decks_ % 3 == 0) deck_.push_back(&kind);
    }
    ++decks_;
    std::ranges::shuffle(deck_, random_);
  }
  return *deck_.back();
}

void Campaign::Run(size_t faults) {
  SettleAndBackUp();
  while (dealt_ < faults) PlayRound(std::min<size_t>(1 + (random_() % 3), faults - dealt_));
  Settle();
}

// Up to three faults at once. Now and then they outlast the time-outs and the leases.
void Campaign::PlayRound(size_t most_faults) {
  const auto rounds_time =
      absl::Milliseconds(random_() % 40 == 0 ? 20'000 : 200 + (random_() % 1'800));
  for (size_t count = 0; count < most_faults && (count == 0 || !NextKind().comes_first); ++count) {
    const Kind& kind = NextKind();
    deck_.pop_back();
    ++tally_[kind.name];
    std::cout << absl::FormatTime("%H:%M:%E1S", absl::Now(), absl::LocalTimeZone()) << " fault "
              << ++dealt_ << (count == 0 ? ": " : ", on top: ") << kind.name << '\n'
              << std::flush;
    kind.inject();
  }
  absl::SleepFor(rounds_time);
  site_.Heal();
  crowd_.AwaitProgress();
  stalled_readers_.clear();
  noise_.reset();
  std::set<std::string> called = site_.CalledHosts();
  recorder_.With([&](History& history) { history.called_hosts.merge(called); });
}

void Campaign::Settle() {
  longest_convergence_ = std::max(longest_convergence_, crowd_.ComeToRest());
  recorder_.With([this](const History& history) {
    last_but_one_rest_ = std::exchange(last_rest_, history.ticks);
    // While the logs still show why.
    for (const Violation& violation : Check(history)) {
      if (violation.guarantee <= 4) throw std::runtime_error(violation.what);
    }
  });
}

void Campaign::SettleAndBackUp() {
  Settle();
  site_.BackUp();
  backed_up_.clear();
  for (const Writer& writer : crowd_.writers()) backed_up_.push_back(writer.memory());
  crowd_.Resume();
  crowd_.AwaitProgress();
}

// The clients must stay where they are until their app is accepted, and for good if it is kept.
void Campaign::RestoreBackup() {
  Settle();
  site_.Restore();
  site_.Heal();
  stack::Server& restarted = site_.configs()[random_() % 2].server;
  restarted.Stop();
  site_.Heal();
  for (size_t i = 0; i < backed_up_.size(); ++i) crowd_.writers()[i].ExpectLossSince(backed_up_[i]);
  Settle();

  for (size_t i = 0; i < backed_up_.size(); ++i) {
    if (i % 2 == decks_ % 2) crowd_.writers()[i].AcceptRestoreOf(backed_up_[i]);
  }
  const test::Operator administrator(site_.PortalAddresses()[0], site_.token(), "");
  test::WaitUntil("the rest is kept", [&] {
    return administrator.Try<v1::ResolveRestoreRequest>("resolution: RESOLUTION_KEEP").ok();
  });
  Settle();
  crowd_.Resume();
}

void Campaign::UpgradeSchema() {
  crowd_.writers()[random_() % crowd_.writers().size()].AskForRollout();
  test::Sql sql(site_.primary().url("serin", "serin"));
  test::WaitUntil("a rollout runs", [&] { return !sql.Run("SELECT FROM rollout_leases").empty(); });
  site_.MigrateAhead();
  for (Site::Replica& admin : site_.admins()) {
    admin.server.Stop();
    site_.Heal();
  }
  crowd_.AwaitProgress();
  SettleAndBackUp();
}

void Campaign::BeNoisy() {
  const test::Operator noisy(site_.PortalAddresses()[random_() % 2], site_.token(), kNoisyApp);
  noise_.emplace(24, test::Load::Times::kOnce, [noisy](int /*thread*/) {
    return noisy.Try<v1::PublishRequest>("name: '$ns' even_if_unchanged: true");
  });
}

// A cache may then be missing, but must not be an old one.
void Campaign::FillClientsDisk() {
  site_.clients_disk().Fill();
  SettleAndBackUp();
  SettleAndBackUp();
  for (size_t i = 0; i < crowd_.writers().size(); ++i) {
    const Reader::Identity& identity = crowd_.readers()[i]->identity();
    const std::optional<std::string> view = ReadCacheOf(site_, identity);
    if (!view) continue;
    recorder_.With([&](History& history) {
      history.outage_reads.push_back(
          {"the full disk of " + identity.id, identity.app, view, last_but_one_rest_});
    });
  }
  site_.clients_disk().MakeRoom();
  crowd_.AwaitProgress();
  SettleAndBackUp();
}

void Campaign::StopEverything() {
  const auto record = [this](const std::string& reader, const std::string& app,
                             const std::optional<std::string>& view) {
    recorder_.With([&](History& history) {
      history.outage_reads.push_back({reader, app, view, last_but_one_rest_});
    });
  };
  const auto ask = [&](const stack::Server& replica, const std::string& how) {
    for (const Writer& writer : crowd_.writers())
      record(replica.name() + how, writer.app(), ReadFrom(replica, writer.app()));
  };
  for (Site::Replica& portal : site_.portals()) portal.server.Kill();
  for (Site::Replica& admin : site_.admins()) admin.server.Kill();
  site_.primary().server().Kill();
  for (Site::Replica& config : site_.configs()) {
    ask(config.server, "");
    config.server.Kill();
  }
  // The first readers are plain SDK clients, one for each app.
  for (size_t i = 0; i < crowd_.writers().size(); ++i) {
    const Reader::Identity& identity = crowd_.readers()[i]->identity();
    record("the cache of " + identity.id, identity.app, ReadCacheOf(site_, identity));
  }
  stack::Server& revived = site_.configs()[random_() % 2].server;
  test::Must(revived.Launch());
  test::Must(revived.WaitUntilReady());
  ask(revived, ", from its snapshot,");
}

// With more to take than their windows and buffers hold.
void Campaign::AttachStalledReaders() {
  const test::Operator publisher(site_.PortalAddresses()[0], site_.token(), kBulkyApp);
  // A connection that the last fault broke may not be back yet.
  const auto publish = [&] {
    const std::string value = test::UniqueId("") + std::string(size_t{900} * 1024, 'x');
    test::WaitUntil("a bulky release is published", [&] {
      return publisher.Try<v1::ImportDraftRequest>("name: '$ns' text: 'bulk=" + value + "'").ok() &&
             publisher.Try<v1::PublishRequest>("name: '$ns'").ok();
    });
  };
  publish();
  for (const Site::Replica& config : site_.configs()) {
    stalled_readers_.emplace_back(config.server.address(), config.server.http_address(), kBulkyApp);
  }
  for (int i = 0; i < 3; ++i) publish();
  crowd_.AwaitProgress();
  SettleAndBackUp();
}

void Campaign::FreezeUntilClientsLeave() {
  site_.configs()[random_() % 2].server.Signal(SIGSTOP);
  crowd_.AwaitProgress();
  SettleAndBackUp();
}

}  // namespace serin::faults

#include "admin-service/gates/cohorts.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using Suspect = v1::Verdict::Suspect;

// How long a client has to reconnect before it has vanished.
constexpr absl::Duration kReconnectGrace = absl::Seconds(3);
constexpr size_t kMostSuspects = 20;

bool IsOnBranch(const Observation& observation) {
  return observation.has_change || observation.should_have_change;
}

absl::Time ConnectTimeOf(const Observation* observation) {
  return rpc::FromProto(observation->client.connect_time());
}

// When the client stopped listening. Unset if it still listens, and the infinite past if it never
// did.
std::optional<absl::Time> EndOf(const Observation& observation) {
  const v1::Client& client = observation.client;
  if (client.watching()) return std::nullopt;
  if (!observation.streams && !client.replica_lost()) return observation.poll_end_time;
  return client.has_depart_time() ? rpc::FromProto(client.depart_time()) : absl::InfinitePast();
}

// One client, through its restarts and reconnections.
class ClientHistory {
 public:
  // Whether a session of the same name that connected later could be this client's next.
  bool CouldContinueAs(const Observation& next, absl::Time since) const {
    // One session lasts through all the restarts of a client that polls.
    if (!last_->streams || !next.streams) return false;
    const bool is_new = ConnectTimeOf(&next) > since;
    // A replica is known to be lost only some time after its clients have moved on. While one is
    // still awaited, an older namesake is another process of its host.
    if (last_->client.replica_lost()) return is_new || !last_->client.watching();
    return is_new && EndOf(*last_);
  }

  absl::Time end_time() const { return EndOf(*last_).value_or(absl::InfiniteFuture()); }

  void Add(const Observation& observation) {
    last_ = &observation;
    if (EndOf(observation) && !observation.client.replica_lost()) ++exits_;
    if (observation.has_change != IsOnBranch(observation)) return;
    was_served_ = true;
    if (observation.client.state() == v1::Client::STATE_REJECTED) rejecting_ = &observation;
  }

  void CountInto(Cohorts& cohorts, absl::Time since, absl::Time now) const {
    const bool on = IsOnBranch(*last_);
    v1::Verdict::Cohort& cohort = on ? cohorts.on : cohorts.off;
    // It is named once, by its worst trouble, which has the lowest number.
    Suspect* named = nullptr;
    const auto suspect = [&](Suspect::Trouble trouble, const Observation* observation) {
      if (!on || (named != nullptr && named->trouble() < trouble)) return;
      if (named == nullptr) named = &cohorts.suspects.emplace_back();
      named->set_trouble(trouble);
      *named->mutable_client() = observation->client;
    };
    const bool stranded = last_->client.replica_lost();
    const bool gone = !stranded && EndOf(*last_);
    if (stranded) {
      if (on) ++cohorts.stranded;
      suspect(Suspect::TROUBLE_STRANDED, last_);
    } else if (!gone && last_->client.progress() == v1::Client::PROGRESS_PENDING) {
      cohort.set_pending(cohort.pending() + 1);
      suspect(Suspect::TROUBLE_PENDING, last_);
    } else if (!gone && last_->has_change && rejecting_ == nullptr) {
      CountAsServed(cohorts);
    }
    if (!was_served_) return;

    cohort.set_clients(cohort.clients() + 1);
    if (last_->reports) cohort.set_reporting(cohort.reporting() + 1);
    if (rejecting_ != nullptr) {
      cohort.set_rejected(cohort.rejected() + 1);
      suspect(Suspect::TROUBLE_REJECTED, rejecting_);
    }
    if (exits_ >= 2 || last_->previous_start_time > since) {
      cohort.set_restarting(cohort.restarting() + 1);
      suspect(Suspect::TROUBLE_RESTARTING, last_);
    } else if (gone && now - end_time() >= kReconnectGrace) {
      cohort.set_vanished(cohort.vanished() + 1);
      suspect(Suspect::TROUBLE_VANISHED, last_);
    } else if (gone && on) {
      ++cohorts.leaving;
    }
  }

 private:
  void CountAsServed(Cohorts& cohorts) const {
    ++cohorts.served;
    if (last_->reports) ++cohorts.served_reporting;
    if (!last_->streams) ++cohorts.served_polling;
  }

  const Observation* last_ = nullptr;
  const Observation* rejecting_ = nullptr;
  int exits_ = 0;
  bool was_served_ = false;
};

// Sessions that go by one name are one client and its restarts, or several processes of one host.
// Each takes the place of the one that has been gone the longest, if any has.
std::vector<ClientHistory> HistoriesIn(std::vector<const Observation*> namesakes,
                                       absl::Time since) {
  std::ranges::stable_sort(namesakes, {}, ConnectTimeOf);
  std::vector<ClientHistory> histories;
  for (const Observation* observation : namesakes) {
    ClientHistory* before = nullptr;
    for (ClientHistory& history : histories) {
      if (!history.CouldContinueAs(*observation, since)) continue;
      if (before == nullptr || history.end_time() < before->end_time()) before = &history;
    }
    (before == nullptr ? histories.emplace_back() : *before).Add(*observation);
  }
  return histories;
}

}  // namespace

bool ListenedAfter(const Observation& observation, absl::Time time) {
  return EndOf(observation).value_or(absl::InfiniteFuture()) > time;
}

Cohorts CohortsOf(const std::vector<Observation>& observations, absl::Time since, absl::Time now) {
  Cohorts cohorts;
  std::map<std::tuple<bool, absl::string_view, absl::string_view>, std::vector<const Observation*>>
      by_name;
  for (const Observation& observation : observations) {
    const v1::Client& client = observation.client;
    if (!observation.counts) {
      if (!client.has_depart_time()) ++cohorts.uncounted;
      continue;
    }
    const bool on = IsOnBranch(observation);
    const bool listened = ListenedAfter(observation, since);
    // One that only fetches cannot be watched, but its metrics are those of its side.
    if (!client.ip().empty() && observation.has_change == on &&
        (listened || !client.has_depart_time())) {
      (on ? cohorts.on_addresses : cohorts.off_addresses).insert(client.ip());
    }
    // One that left before the change reached it says nothing for either side.
    if (!listened || (on && !observation.has_change && !client.watching())) continue;
    by_name[{on, client.app(), client.id().empty() ? client.ip() : client.id()}].push_back(
        &observation);
  }
  for (const auto& [name, namesakes] : by_name) {
    for (const ClientHistory& history : HistoriesIn(namesakes, since))
      history.CountInto(cohorts, since, now);
  }
  for (const std::string& address : cohorts.on_addresses) cohorts.off_addresses.erase(address);
  std::ranges::stable_sort(cohorts.suspects, {}, &Suspect::trouble);
  cohorts.suspects.resize(std::min(cohorts.suspects.size(), kMostSuspects));
  return cohorts;
}

v1::Verdict VerdictAbout(const Cohorts& cohorts) {
  v1::Verdict verdict;
  *verdict.mutable_on_branch() = cohorts.on;
  *verdict.mutable_off_branch() = cohorts.off;
  verdict.set_uncounted(cohorts.uncounted);
  verdict.mutable_suspects()->Add(cohorts.suspects.begin(), cohorts.suspects.end());
  return verdict;
}

}  // namespace serin::admin

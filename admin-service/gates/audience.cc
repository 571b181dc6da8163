#include "admin-service/gates/audience.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using Suspect = v1::Verdict::Suspect;

// How long a client has to reconnect before it has vanished.
constexpr absl::Duration kComebackTime = absl::Seconds(3);
constexpr size_t kMostSuspects = 20;

bool IsOnBranch(const Sighting& sighting) { return sighting.took || sighting.meant; }

absl::Time ConnectTimeOf(const Sighting* sighting) {
  return rpc::FromProto(sighting->client.connect_time());
}

// When it stopped listening, unless it still does. The infinite past if it never did.
std::optional<absl::Time> EndOf(const Sighting& sighting) {
  const v1::Client& client = sighting.client;
  if (client.watching()) return std::nullopt;
  if (!sighting.streams && !client.replica_lost()) return sighting.poll_end_time;
  return client.has_depart_time() ? rpc::FromProto(client.depart_time()) : absl::InfinitePast();
}

// One client, through its restarts and reconnections.
class Life {
 public:
  // Whether a session of the same name that connected later could be this client's next.
  bool CouldGoOnAs(const Sighting& next, absl::Time since) const {
    // One session lasts through all the restarts of a client that polls.
    if (!last_->streams || !next.streams) return false;
    const bool is_new = ConnectTimeOf(&next) > since;
    // A replica is known to be lost only some time after its clients have moved on. While one is
    // still awaited, an older namesake is another process of its host.
    if (last_->client.replica_lost()) return is_new || !last_->client.watching();
    return is_new && EndOf(*last_);
  }

  absl::Time end_time() const { return EndOf(*last_).value_or(absl::InfiniteFuture()); }

  void Add(const Sighting& sighting) {
    last_ = &sighting;
    if (EndOf(sighting) && !sighting.client.replica_lost()) ++exits_;
    if (sighting.took != IsOnBranch(sighting)) return;
    was_served_ = true;
    if (sighting.client.state() == v1::Client::STATE_REJECTED) rejecting_ = &sighting;
  }

  void CountInto(Audience& audience, absl::Time since, absl::Time now) const {
    const bool on = IsOnBranch(*last_);
    v1::Verdict::Cohort& cohort = on ? audience.on : audience.off;
    // It is named once, by its worst trouble, which has the lowest number.
    Suspect* named = nullptr;
    const auto suspect = [&](Suspect::Trouble trouble, const Sighting* sighting) {
      if (!on || (named != nullptr && named->trouble() < trouble)) return;
      if (named == nullptr) named = &audience.suspects.emplace_back();
      named->set_trouble(trouble);
      *named->mutable_client() = sighting->client;
    };
    const bool stranded = last_->client.replica_lost();
    const bool gone = !stranded && EndOf(*last_);
    if (stranded) {
      if (on) ++audience.stranded;
      suspect(Suspect::TROUBLE_STRANDED, last_);
    } else if (!gone && last_->client.progress() == v1::Client::PROGRESS_PENDING) {
      cohort.set_pending(cohort.pending() + 1);
      suspect(Suspect::TROUBLE_PENDING, last_);
    } else if (!gone && last_->took && rejecting_ == nullptr) {
      CountAsServed(audience);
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
    } else if (gone && now - end_time() >= kComebackTime) {
      cohort.set_vanished(cohort.vanished() + 1);
      suspect(Suspect::TROUBLE_VANISHED, last_);
    } else if (gone && on) {
      ++audience.leaving;
    }
  }

 private:
  void CountAsServed(Audience& audience) const {
    ++audience.served;
    if (last_->reports) ++audience.served_reporting;
    if (!last_->streams) ++audience.served_polling;
  }

  const Sighting* last_ = nullptr;
  const Sighting* rejecting_ = nullptr;
  int exits_ = 0;
  bool was_served_ = false;
};

// Sessions that go by one name are one client and its restarts, or several processes of one host.
// Each takes the place of the one that has been gone the longest, if any has.
std::vector<Life> LivesIn(std::vector<const Sighting*> namesakes, absl::Time since) {
  std::ranges::stable_sort(namesakes, {}, ConnectTimeOf);
  std::vector<Life> lives;
  for (const Sighting* sighting : namesakes) {
    Life* before = nullptr;
    for (Life& life : lives) {
      if (!life.CouldGoOnAs(*sighting, since)) continue;
      if (before == nullptr || life.end_time() < before->end_time()) before = &life;
    }
    (before == nullptr ? lives.emplace_back() : *before).Add(*sighting);
  }
  return lives;
}

}  // namespace

bool ListenedAfter(const Sighting& sighting, absl::Time time) {
  return EndOf(sighting).value_or(absl::InfiniteFuture()) > time;
}

Audience AudienceOf(const std::vector<Sighting>& sightings, absl::Time since, absl::Time now) {
  Audience audience;
  std::map<std::tuple<bool, absl::string_view, absl::string_view>, std::vector<const Sighting*>>
      by_name;
  for (const Sighting& sighting : sightings) {
    const v1::Client& client = sighting.client;
    if (!sighting.counts) {
      if (!client.has_depart_time()) ++audience.uncounted;
      continue;
    }
    const bool on = IsOnBranch(sighting);
    const bool listened = ListenedAfter(sighting, since);
    // One that only fetches cannot be watched, but its metrics are those of its side.
    if (!client.ip().empty() && sighting.took == on && (listened || !client.has_depart_time())) {
      (on ? audience.on_addresses : audience.off_addresses).insert(client.ip());
    }
    // One that left before the change reached it says nothing for either side.
    if (!listened || (on && !sighting.took && !client.watching())) continue;
    by_name[{on, client.app(), client.id().empty() ? client.ip() : client.id()}].push_back(
        &sighting);
  }
  for (const auto& [name, namesakes] : by_name) {
    for (const Life& life : LivesIn(namesakes, since)) life.CountInto(audience, since, now);
  }
  for (const std::string& address : audience.on_addresses) audience.off_addresses.erase(address);
  std::ranges::stable_sort(audience.suspects, {}, &Suspect::trouble);
  audience.suspects.resize(std::min(audience.suspects.size(), kMostSuspects));
  return audience;
}

v1::Verdict VerdictAbout(const Audience& audience) {
  v1::Verdict verdict;
  *verdict.mutable_on_branch() = audience.on;
  *verdict.mutable_off_branch() = audience.off;
  verdict.set_uncounted(audience.uncounted);
  verdict.mutable_suspects()->Add(audience.suspects.begin(), audience.suspects.end());
  return verdict;
}

}  // namespace serin::admin

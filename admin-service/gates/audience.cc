#include "admin-service/gates/audience.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "common/rpc/time.h"

namespace serin::admin {
namespace {

using Suspect = v1::Verdict::Suspect;

// How long a client has to reconnect before it has vanished.
constexpr absl::Duration kComebackTime = absl::Seconds(3);
constexpr size_t kMostSuspects = 20;

bool Polls(const Sighting& sighting) {
  return sighting.client.protocol() == v1::Client::PROTOCOL_APOLLO;
}

// When it stopped listening, if it has. A client that only ever fetched has not.
std::optional<absl::Time> EndOf(const Sighting& sighting) {
  if (sighting.client.watching()) return std::nullopt;
  if (Polls(sighting) && !sighting.client.replica_lost()) return sighting.poll_end_time;
  if (!sighting.client.has_depart_time()) return absl::InfinitePast();
  return rpc::FromProto(sighting.client.depart_time());
}

// The sessions that go by one name. They are one client and its restarts or, without ids, all the
// processes at one address.
class Lineage {
 public:
  void Add(const Sighting& sighting, std::optional<absl::Time> end, absl::Time since) {
    const v1::Client& client = sighting.client;
    const absl::Time connect_time = rpc::FromProto(client.connect_time());
    ++sessions_;
    if (connect_time > since) ++arrivals_;
    first_connect_time_ = std::min(first_connect_time_, connect_time);
    was_served_ = was_served_ || sighting.took == OnBranch(sighting);
    reports_ = reports_ || sighting.reports;
    polls_again_and_again_ = polls_again_and_again_ || sighting.previous_start_time > since;
    if (client.replica_lost()) {
      ++cut_off_;
      last_gone_ = last_gone_ == nullptr ? &client : last_gone_;
    } else if (end) {
      ++ends_;
      if (*end > last_end_time_) last_gone_ = &client;
      last_end_time_ = std::max(last_end_time_, *end);
    } else if (client.progress() == v1::Client::PROGRESS_PENDING) {
      pending_.push_back(&client);
    }
    if (client.state() == v1::Client::STATE_REJECTED && sighting.took == OnBranch(sighting)) {
      rejecting_.push_back(&client);
    }
    any_ = &client;
  }

  static bool OnBranch(const Sighting& sighting) { return sighting.took || sighting.meant; }

  void CountInto(Audience& audience, bool on, absl::Time since, absl::Time now) const {
    v1::Verdict::Cohort& cohort = on ? audience.on : audience.off;
    const auto suspect = [&](Suspect::Trouble trouble, const v1::Client* client) {
      if (!on) return;
      Suspect& added = audience.suspects.emplace_back();
      added.set_trouble(trouble);
      *added.mutable_client() = *client;
    };
    // Each later arrival takes the place of one that has gone.
    const int comebacks =
        std::min(ends_ + cut_off_, arrivals_ - (first_connect_time_ > since ? 1 : 0));
    const int clients = sessions_ - comebacks;
    const int missing = ends_ + cut_off_ - comebacks;
    const int stranded = std::min(cut_off_, missing);
    cohort.set_pending(cohort.pending() + static_cast<int>(pending_.size()));
    for (const v1::Client* client : pending_) suspect(Suspect::TROUBLE_PENDING, client);
    if (on && stranded > 0) {
      audience.stranded += stranded;
      suspect(Suspect::TROUBLE_STRANDED, last_gone_);
    }
    if (!was_served_) return;

    cohort.set_clients(cohort.clients() + clients);
    if (reports_) cohort.set_reporting(cohort.reporting() + clients);
    if (!rejecting_.empty()) {
      cohort.set_rejected(cohort.rejected() +
                          std::min(clients, static_cast<int>(rejecting_.size())));
      suspect(Suspect::TROUBLE_REJECTED, rejecting_.front());
    }
    if (ends_ >= 2 * clients || polls_again_and_again_) {
      cohort.set_restarting(cohort.restarting() + clients);
      suspect(Suspect::TROUBLE_RESTARTING, any_);
    } else if (missing > stranded && now - last_end_time_ >= kComebackTime) {
      cohort.set_vanished(cohort.vanished() + missing - stranded);
      suspect(Suspect::TROUBLE_VANISHED, last_gone_);
    } else if (on) {
      audience.leaving += missing - stranded;
    }
  }

 private:
  int sessions_ = 0;
  int arrivals_ = 0;
  int ends_ = 0;
  int cut_off_ = 0;
  bool was_served_ = false;
  bool reports_ = false;
  bool polls_again_and_again_ = false;
  absl::Time first_connect_time_ = absl::InfiniteFuture();
  absl::Time last_end_time_ = absl::InfinitePast();
  std::vector<const v1::Client*> pending_;
  std::vector<const v1::Client*> rejecting_;
  const v1::Client* last_gone_ = nullptr;
  const v1::Client* any_ = nullptr;
};

void CountIfServed(const Sighting& sighting, Audience& audience) {
  const v1::Client& client = sighting.client;
  if (!sighting.took || !client.watching() || client.replica_lost() ||
      client.progress() == v1::Client::PROGRESS_PENDING) {
    return;
  }
  ++audience.served;
  if (sighting.reports) ++audience.served_reporting;
  if (Polls(sighting)) ++audience.served_polling;
}

}  // namespace

Audience AudienceOf(const std::vector<Sighting>& sightings, absl::Time since, absl::Time now) {
  Audience audience;
  std::map<std::tuple<bool, absl::string_view, absl::string_view>, Lineage> lineages;
  for (const Sighting& sighting : sightings) {
    const v1::Client& client = sighting.client;
    const std::optional<absl::Time> end = EndOf(sighting);
    const bool on = Lineage::OnBranch(sighting);
    // One that left before the change reached it says nothing for either side.
    if (end && (*end <= since || (on && !sighting.took && !client.replica_lost()))) continue;
    const std::string& name = client.id().empty() ? client.ip() : client.id();
    lineages[{on, client.app(), name}].Add(sighting, end, since);
    CountIfServed(sighting, audience);
    if (!client.ip().empty() && sighting.took == on) {
      (on ? audience.on_addresses : audience.off_addresses).insert(client.ip());
    }
  }
  for (const auto& [key, lineage] : lineages) {
    lineage.CountInto(audience, std::get<bool>(key), since, now);
  }
  for (const std::string& address : audience.on_addresses) audience.off_addresses.erase(address);
  std::ranges::stable_sort(audience.suspects, {}, &Suspect::trouble);
  audience.suspects.resize(std::min(audience.suspects.size(), kMostSuspects));
  return audience;
}

}  // namespace serin::admin

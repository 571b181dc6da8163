#include "admin-service/verdict/share.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <tuple>

#include "admin-service/verdict/losses.h"
#include "admin-service/verdict/traffic.h"

namespace serin::admin::verdict {
namespace {

// Beyond so many there are witnesses enough, and each exception to the hash costs a term of the
// rules.
constexpr int kMostChosen = 200;

constexpr double kLeastRate = 0.01;

// A younger one may be warming up, or a short job.
constexpr absl::Duration kSettledAge = absl::Minutes(2);

bool IsLive(const Entry& entry, absl::Time now) {
  return entry.member->alive || IsLeaving(entry, now);
}

// It keeps the change for a while, so that it shows whether it can start with it.
bool MayComeBack(const Entry& entry, absl::Time now) {
  const Member& member = *entry.member;
  return member.should_have_change && !member.named &&
         (!member.said_goodbye || entry.needs_restart()) && !entry.record->benched() &&
         now - std::max(member.start_time, member.end_time) < kSettledAge / 2;
}

bool SeemsHurt(const Entry& entry) {
  if (entry.record->restarts() > 0) return true;
  for (size_t track = 0; track < kTrafficSignals.size(); ++track) {
    if (ScoreOf(entry, track) > kHurtScore / 2) return true;
  }
  return false;
}

// It may have stopped serving because of the change, which takes some samples to show.
bool HasJustGoneIdle(const Entry& entry, const Memory& memory) {
  constexpr int kSamplesToShow = 12;
  return entry.record->on() && entry.record->samples_on_this_side() < kSamplesToShow &&
         UsualValue(entry, kRequestsTrack, memory) >= kLeastRate;
}

bool IsWitness(const Entry* entry) { return entry->member->can_reject || HasTraffic(*entry); }

class SharePicker {
 public:
  SharePicker(const Roster& roster, int share, double percent) : roster_(roster) {
    int live = 0;
    int witnesses = 0;
    std::vector<double> rates;
    for (const Entry& entry : roster.entries()) {
      const Member& member = *entry.member;
      if (member.share != share) continue;
      if (!member.alive && !entry.record->on() && !entry.record->benched() &&
          roster.now() - member.end_time < kSettledAge / 2) {
        ending_generations_.insert(GenerationOf(entry));
      }
      if (!IsLive(entry, roster.now())) {
        if (MayComeBack(entry, roster.now())) absent_.push_back(&entry);
        continue;
      }
      ++live;
      if (HasTraffic(entry)) rates.push_back(RequestRate(entry));
      if (IsWitness(&entry)) ++witnesses;
      if (member.named) {
        named_.push_back(&entry);
      } else if (percent >= 100 || (member.should_have_change && !entry.record->benched())) {
        on_.push_back(&entry);
      } else if (member.alive && !member.stranded && !IsUnderSuspicion(entry)) {
        spare_.push_back(&entry);
      }
    }
    wanted_ = std::max(0, CountFor(percent, live) - static_cast<int>(named_.size()));
    // The rest of a step goes by the hash, which leaves busy clients to compare with.
    chosen_ = std::clamp((witnesses > 0 ? witnesses : live) / 4, 1, kMostChosen);
    if (rates.empty()) return;
    const auto middle = rates.begin() + static_cast<std::ptrdiff_t>(rates.size() / 2);
    std::ranges::nth_element(rates, middle);
    median_rate_ = *middle;
  }

  std::vector<const Entry*> Pick(bool may_move) && {
    if (may_move) Rebalance();
    on_.insert(on_.end(), absent_.begin(), absent_.end());
    return std::move(on_);
  }

 private:
  void Rebalance() {
    const auto will_tell = [this](const Entry* entry) {
      return IsWitness(entry) || HasJustGoneIdle(*entry, roster_.memory());
    };
    const bool lacks_witness = std::ranges::none_of(on_, will_tell) &&
                               std::ranges::none_of(named_, IsWitness) && wanted_ > 0 &&
                               !roster_.memory().has_suspicion();
    if (std::ssize(on_) < wanted_) {
      const int limit = roster_.memory().suspicion().subjects();
      const int count = limit > 0 ? std::min(limit, wanted_) : wanted_;
      Add(std::min(chosen_, count) - std::ssize(on_), /*is_choosy=*/true);
      Add(count - std::ssize(on_), roster_.memory().has_suspicion());
    } else if (lacks_witness && std::ssize(on_) == wanted_) {
      std::erase_if(spare_, [](const Entry* entry) { return !IsWitness(entry); });
      Add(1, /*is_choosy=*/true);
    } else if (std::ssize(on_) > wanted_) {
      Trim();
    }
  }

  bool IsUnderSuspicion(const Entry& entry) const {
    return entry.record->benched() &&
           (roster_.memory().has_suspicion() || entry.record->failed_to_start());
  }

  // Clients of about the same age tend to be replaced together.
  int GenerationOf(const Entry& entry) const {
    return std::ilogb(std::max(1.0, absl::ToDoubleSeconds(roster_.now() - entry.birth()))) / 2;
  }

  // Lower is better.
  using Rank = std::array<bool, 9>;
  Rank RankOf(const Entry& entry, bool is_choosy) const {
    const Member& member = *entry.member;
    const bool seems_hurt = !entry.record->on() && SeemsHurt(entry);
    if (!is_choosy) return {entry.record->benched(), seems_hurt};
    return {entry.record->benched(),
            !IsWitness(&entry),
            seems_hurt,
            !HasTraffic(entry),
            !member.can_reject,
            RequestRate(entry) < median_rate_ / 2,
            ending_generations_.contains(GenerationOf(entry)),
            roster_.now() - member.start_time < kSettledAge,
            roster_.now() - member.start_time < kPast};
  }

  void Add(std::ptrdiff_t count, bool is_choosy) {
    count = std::min(count, std::ssize(spare_));
    if (count <= 0) return;
    const auto last = spare_.begin() + count;
    std::ranges::partial_sort(spare_, last, {}, [&](const Entry* entry) {
      return std::pair(RankOf(*entry, is_choosy), entry->member->hash);
    });
    on_.insert(on_.end(), spare_.begin(), last);
    spare_.erase(spare_.begin(), last);
  }

  // Keeps one witness, at best one that has restarted for the change, and any that seems hurt or is
  // still starting, since its word would be lost.
  void Trim() {
    std::ranges::sort(on_, {}, [this](const Entry* entry) {
      return std::tuple(entry->needs_restart(), RankOf(*entry, wanted_ <= chosen_), entry->since(),
                        entry->member->hash);
    });
    const auto witness = std::ranges::find_if(on_, IsWitness);
    if (witness != on_.end()) std::rotate(on_.begin(), witness, witness + 1);
    const auto surplus = on_.begin() + wanted_;
    const auto can_go = [this](const Entry* entry) {
      return entry->is_served() && !SeemsHurt(*entry) &&
             (!entry->record->born_on() || roster_.now() - entry->member->start_time >= kStartUp);
    };
    on_.erase(std::remove_if(surplus, on_.end(), can_go), on_.end());
  }

  const Roster& roster_;
  std::vector<const Entry*> named_;
  std::vector<const Entry*> on_;
  std::vector<const Entry*> spare_;
  std::vector<const Entry*> absent_;
  std::set<int> ending_generations_;
  int wanted_ = 0;
  int chosen_ = 0;
  double median_rate_ = 0;
};

}  // namespace

int CountFor(double percent, int live) {
  // In hundredths, so that 7% of 100 is not 7.000000000000001.
  constexpr int64_t kAll = 10'000;
  return static_cast<int>(((std::llround(percent * 100) * live) + kAll - 1) / kAll);
}

double PercentOfArrivals(double percent, int picked) {
  return percent < 5 && picked <= 2 ? 0 : percent;
}

std::vector<const Member*> PickShares(const Roster& roster, const std::vector<double>& percents,
                                      bool may_move) {
  std::vector<const Member*> picked;
  for (int share = 0; share < std::ssize(percents); ++share) {
    for (const Entry* entry : SharePicker(roster, share, percents[share]).Pick(may_move)) {
      picked.push_back(entry->member);
    }
  }
  return picked;
}

bool CanReplace(const Entry& entry, const std::vector<double>& percents) {
  const Member& member = *entry.member;
  return member.share && !member.named && percents.at(*member.share) < 100;
}

bool HasSpareClient(const Roster& roster, const std::vector<double>& percents, bool with_traffic) {
  return std::ranges::any_of(roster.entries(), [&](const Entry& entry) {
    return entry.member->alive && !entry.member->should_have_change && !entry.record->benched() &&
           CanReplace(entry, percents) && (!with_traffic || HasTraffic(entry));
  });
}

bool HasTraffic(const Entry& entry) { return RequestRate(entry) >= kLeastRate; }

}  // namespace serin::admin::verdict

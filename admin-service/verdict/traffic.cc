#include "admin-service/verdict/traffic.h"

#include <algorithm>
#include <cmath>

namespace serin::admin::verdict {
namespace {

// A past is worth this much before it has any samples, and fades by this factor with each.
constexpr double kPriorWeight = 2;
constexpr double kPastFading = 0.99;
constexpr double kRecentFading = 0.7;
// With fewer samples, a client goes on learning its past while it has the change.
constexpr int kShortestPast = 6;
// So that one wild sample does not outweigh many.
constexpr double kMostPerSample = 5;
constexpr double kMostScatter = 25;
// The first samples after a change of sides may be from before it.
constexpr int kStraddlingSamples = 2;
// A new process is slow and may fail, which is neither its normal nor the change's doing.
constexpr absl::Duration kWarmUp = absl::Minutes(1);
// With fewer in its past, a client's silence says nothing.
constexpr double kFewestRequests = 20;
constexpr int kMostMissedRounds = 3;

struct Model {
  // The two factors of worsening that are looked for.
  double mild;
  double gross;
  // The relative variance of a client's true value from one sample to the next.
  double wobble;
  // The fleet's level is never taken to be lower.
  double least_level;
  // Whether the value is a count of events, which says more the more there are.
  bool is_count;
};

constexpr std::array<Model, kTrafficSignals.size()> kModels{{
    {.mild = 2, .gross = 10, .wobble = 0.15, .least_level = 1e-4, .is_count = true},
    {.mild = 2, .gross = 10, .wobble = 0.05, .least_level = 1e-4, .is_count = false},
    {.mild = 3, .gross = 10, .wobble = 0.15, .least_level = 1e-4, .is_count = false},
    {.mild = 0.1, .gross = 0.1, .wobble = 0.5, .least_level = 1e-3, .is_count = true},
}};

// One client's value in one round. For a count, `size` is what it was counted over.
struct Reading {
  const Entry* entry;
  double value;
  double size;
  bool is_control;
};

std::optional<Reading> ReadingOf(const Sample& sample, size_t track, const Entry& entry) {
  const v1::Signal signal = kTrafficSignals.at(track);
  if (signal == v1::SIGNAL_REQUESTS) {
    if (sample.seconds <= 0) return std::nullopt;
    return Reading{&entry, sample.requests / sample.seconds, sample.seconds};
  }
  if (sample.requests <= 0) return std::nullopt;
  if (signal == v1::SIGNAL_ERRORS) {
    return Reading{&entry, sample.errors / sample.requests, sample.requests};
  }
  const auto latency = signal == v1::SIGNAL_LATENCY ? sample.mean_latency : sample.tail_latency;
  if (!latency) return std::nullopt;
  // The times of single requests vary by about twice their mean, and a tail rests on few of them.
  const double variance = (signal == v1::SIGNAL_LATENCY ? 4 : 20) / sample.requests;
  return Reading{&entry, *latency, 1 / (variance + kModels.at(track).wobble)};
}

double TrackScore(const Memory::Track& track) { return EitherOf(track.mild(), track.gross()); }

double MultipleOf(const Memory::Track& track) {
  return (kPriorWeight + track.seen()) / (kPriorWeight + track.typical());
}

double UsualLevel(const Memory::Level& level, const Model& model) {
  return level.weight() > 0 ? std::max(model.least_level, level.seen() / level.weight()) : 0;
}

class RoundScorer {
 public:
  RoundScorer(size_t track, absl::Time end, Memory::Level& level)
      : track_(static_cast<int>(track)), model_(kModels.at(track)), end_(end), level_(level) {}

  void Score(const std::vector<Reading>& readings) {
    Sums plain;
    is_starting_ = level_.scatter_samples() == 0;
    for (const Reading& reading : readings) {
      if (!SetsLevel(reading)) continue;
      const Sums share = ShareOf(reading);
      controls_.seen += share.seen;
      controls_.weight += share.weight;
      plain.seen += reading.value * reading.size;
      plain.weight += reading.size;
    }
    if (controls_.weight > 0) {
      level_.set_seen((level_.seen() * kPastFading) + controls_.seen);
      level_.set_weight((level_.weight() * kPastFading) + controls_.weight);
    } else if (level_.weight() == 0) {
      StartFromSubjects(readings);
    }
    usual_ = UsualLevel(level_, model_);
    if (usual_ == 0) return;
    // Controls whose past was worse than their present would make everybody else look bad.
    if (model_.mild > 1 && plain.weight > 0) floor_ = std::min(usual_, plain.seen / plain.weight);
    dispersion_ = std::max(1.0, (level_.scatter() + 1) / (level_.scatter_samples() + 1));
    level_.set_scatter(level_.scatter() * kPastFading);
    level_.set_scatter_samples(level_.scatter_samples() * kPastFading);
    for (const Reading& reading : readings) Score(reading);
    level_.set_latest(LevelFrom(controls_));
  }

 private:
  struct Sums {
    double seen = 0;
    double weight = 0;
  };

  Memory::Track& TrackOf(const Reading& reading) const {
    return *reading.entry->record->mutable_tracks(track_);
  }

  // A newcomer's own multiple is not known yet, and would be taken for a change in the level.
  bool SetsLevel(const Reading& reading) const {
    return reading.is_control &&
           (is_starting_ || reading.entry->record->samples() >= kShortestPast / 2);
  }

  Sums ShareOf(const Reading& reading) const {
    const double multiple = MultipleOf(TrackOf(reading));
    if (model_.is_count) return {reading.value * reading.size, reading.size * multiple};
    return {reading.size * reading.value / multiple, reading.size};
  }

  void StartFromSubjects(const std::vector<Reading>& readings) {
    for (const Reading& reading : readings) {
      level_.set_seen(level_.seen() + (reading.value * reading.size));
      level_.set_weight(level_.weight() + reading.size);
    }
  }

  // A few controls say little, so their word is blended with what went before. Of the long run and
  // the last round, the one that excuses more counts.
  double LevelFrom(const Sums& controls) const {
    if (controls.weight <= 0) return usual_;
    const auto blend = [&](double before) {
      before = std::max(before, model_.least_level);
      const double weight = model_.is_count ? kPriorWeight / before : kPriorWeight;
      return (controls.seen + (weight * before)) / (controls.weight + weight);
    };
    const auto [low, high] = std::minmax({blend(usual_), blend(level_.latest())});
    return std::max(model_.least_level, model_.mild > 1 ? high : low);
  }

  void Score(const Reading& reading) {
    Memory::Track& track = TrackOf(reading);
    Sums others = controls_;
    if (SetsLevel(reading)) {
      const Sums own = ShareOf(reading);
      others = {std::max(0.0, others.seen - own.seen), others.weight - own.weight};
      if (others.weight < controls_.weight * 1e-9) others = {};
    }
    const double level = LevelFrom(others);
    const double expected = std::max(level, floor_) * MultipleOf(track);
    const double level_variance =
        others.weight > 0 ? 1 / (kPriorWeight + (model_.is_count ? others.seen : others.weight))
                          : 0;
    const double own_variance =
        model_.is_count ? (1 / (reading.size * expected)) + model_.wobble : 1 / reading.size;
    // An incident does not reach every client's samples at once, or alike.
    const double shift = std::log(std::max({level / usual_, level_.latest() / level, 1.0}));
    const double information = 1 / (own_variance + level_variance + (shift * shift / 2));
    const double ratio = reading.value / expected;

    const bool was_well = std::max(track.mild(), track.gross()) < kHurtScore / 2;
    if (reading.is_control && was_well && reading.entry->record->samples() >= kShortestPast) {
      level_.set_scatter(level_.scatter() +
                         std::min(kMostScatter, information * (ratio - 1) * (ratio - 1)));
      level_.set_scatter_samples(level_.scatter_samples() + 1);
    }
    if (end_ > reading.entry->since() || !reading.entry->record->on()) {
      const float gross = Advance(track.gross(), model_.gross, ratio, information, reading);
      const float mild = Advance(track.mild(), model_.mild, ratio, information, reading);
      // Gross harm that ends would otherwise linger as mild harm, whose score falls slowly.
      const bool recovers =
          track.gross() >= kHurtScore && gross < track.gross() && mild < track.mild();
      track.set_mild(recovers ? std::min(mild, gross) : mild);
      track.set_gross(gross);
      const bool may_be_from_before =
          reading.entry->record->on() && reading.entry->record->samples_on_this_side() <= 1;
      const double earlier = may_be_from_before ? 0 : track.recent_weight() * kRecentFading;
      track.set_recent_weight(static_cast<float>(earlier + reading.size));
      track.set_recent(static_cast<float>(
          ((track.recent() * earlier) + (reading.value * reading.size)) / track.recent_weight()));
    }
    Learn(reading, level, was_well);
  }

  float Advance(double score, double factor, double ratio, double information,
                const Reading& reading) const {
    const Memory::Track& track = TrackOf(reading);
    const double log_factor = std::log(factor);
    const double step = information / dispersion_ * ((ratio * log_factor) - (factor - 1));
    // No number of samples can show a change more surely than the client's past is known.
    const double known =
        kPriorWeight + ((model_.is_count ? track.seen() : track.typical()) / dispersion_);
    const bool is_idle = factor < 1 && track.seen() < kFewestRequests;
    const double most = is_idle ? 0 : std::min(kMostScore, log_factor * log_factor * known * 0.7);
    const bool may_straddle = reading.entry->record->on() &&
                              reading.entry->record->samples_on_this_side() < kStraddlingSamples;
    score += std::clamp(may_straddle ? EitherOf(0, step) : step, -kMostPerSample, kMostPerSample);
    return static_cast<float>(std::clamp(score, kLeastScore, most));
  }

  // A client's past stands still while the change is new to it, or while it seems hurt. A control
  // that stays hurt comes to have that as its normal.
  void Learn(const Reading& reading, double level, bool was_well) const {
    const Entry& entry = *reading.entry;
    const bool is_new_to_it = !reading.is_control && end_ - entry.since() < kPast &&
                              entry.record->samples() >= kShortestPast;
    if (is_new_to_it || (!was_well && !reading.is_control)) return;
    const double typical =
        (model_.is_count ? reading.size * level : reading.size) * (was_well ? 1 : 0.1);
    Memory::Track& track = TrackOf(reading);
    track.set_seen(
        static_cast<float>((track.seen() * kPastFading) + (typical * reading.value / level)));
    track.set_typical(static_cast<float>((track.typical() * kPastFading) + typical));
  }

  const int track_;
  const Model& model_;
  const absl::Time end_;
  Memory::Level& level_;
  Sums controls_;
  bool is_starting_ = false;
  double usual_ = 0;
  double floor_ = 0;
  double dispersion_ = 1;
};

v1::Verdict::Comparison Compare(v1::Signal signal, const std::vector<Reading>& readings,
                                absl::Time end) {
  std::array<double, 2> sums{};
  std::array<double, 2> sizes{};
  for (const Reading& reading : readings) {
    const size_t side = reading.entry->record->on() && end > reading.entry->since() ? 1 : 0;
    sums.at(side) += reading.value * reading.size;
    sizes.at(side) += reading.size;
  }
  v1::Verdict::Comparison comparison;
  comparison.set_signal(signal);
  if (sizes[0] > 0) comparison.set_off_branch(sums[0] / sizes[0]);
  if (sizes[1] > 0) comparison.set_on_branch(sums[1] / sizes[1]);
  return comparison;
}

using Sampled = std::vector<std::pair<const Sample*, const Entry*>>;

// A process that hangs may stop being scraped too. After a while, that counts as no requests.
std::vector<const Entry*> FallenSilent(const Roster& roster, const Sampled& sampled) {
  for (const auto& [sample, entry] : sampled) entry->record->set_missed_rounds(-1);
  std::vector<const Entry*> silent;
  for (const Entry& entry : roster.entries()) {
    if (entry.record->tracks().empty() || entry.role == Role::kNeither) continue;
    const bool is_due = entry.member->alive && entry.record->restarts() == 0;
    entry.record->set_missed_rounds(is_due ? entry.record->missed_rounds() + 1 : 0);
    if (entry.record->missed_rounds() > kMostMissedRounds) silent.push_back(&entry);
  }
  return silent;
}

void CountSample(const Entry& entry, absl::Time end) {
  Memory::Client& record = *entry.record;
  record.set_samples(record.samples() + 1);
  const bool is_hurt = std::ranges::any_of(record.tracks(), [](const Memory::Track& one) {
    return std::max(one.mild(), one.gross()) >= kHurtScore && TrackScore(one) >= kHurtScore;
  });
  record.set_hurt_samples(is_hurt ? record.hurt_samples() + 1 : 0);
  if (end > entry.since()) record.set_samples_on_this_side(record.samples_on_this_side() + 1);
}

const Memory::Track* MeasuredTrack(const Entry& entry, size_t track) {
  if (entry.record->tracks().empty()) return nullptr;
  const Memory::Track& found = entry.record->tracks(static_cast<int>(track));
  return found.recent_weight() > 0 ? &found : nullptr;
}

}  // namespace

// Where the whole fleet is new, nobody is left out.
absl::Duration WarmUpIn(const Roster& roster, absl::Time time) {
  std::vector<absl::Duration> ages;
  for (const Entry& entry : roster.entries()) {
    if (entry.member->alive && entry.member->start_time < time)
      ages.push_back(time - entry.member->start_time);
  }
  if (ages.empty()) return absl::ZeroDuration();
  const auto old = ages.begin() + static_cast<std::ptrdiff_t>(ages.size() * 9 / 10);
  std::ranges::nth_element(ages, old);
  return std::min(kWarmUp, *old / 2);
}

double EitherOf(double one, double other) {
  const auto [low, high] = std::minmax(one, other);
  return high + std::log((1 + std::exp(low - high)) / 2);
}

std::vector<v1::Verdict::Comparison> ScoreRound(const Round& round, const Roster& roster) {
  constexpr int kTracks = kTrafficSignals.size();
  Memory& memory = roster.memory();
  while (memory.levels_size() < kTracks) memory.add_levels();
  Sampled sampled;
  sampled.reserve(round.samples.size());
  const absl::Duration warm_up = WarmUpIn(roster, round.end);
  for (const Sample& sample : round.samples) {
    const Entry* entry = roster.Find(sample.name);
    if (entry == nullptr || entry->role == Role::kNeither) continue;
    const absl::Duration age = round.end - entry->member->start_time;
    if (age >= absl::ZeroDuration() && age < warm_up) {
      entry->record->clear_missed_rounds();
      continue;
    }
    while (entry->record->tracks_size() < kTracks) entry->record->add_tracks();
    sampled.emplace_back(&sample, entry);
  }

  Sample silence;
  if (!sampled.empty()) {
    silence.seconds = sampled.front().first->seconds;
    for (const Entry* entry : FallenSilent(roster, sampled)) sampled.emplace_back(&silence, entry);
  }

  std::vector<v1::Verdict::Comparison> comparisons;
  std::vector<Reading> readings;
  for (int track = 0; track < kTracks; ++track) {
    readings.clear();
    for (const auto& [sample, entry] : sampled) {
      std::optional<Reading> reading = ReadingOf(*sample, track, *entry);
      if (!reading) continue;
      reading->is_control = entry->role == Role::kControl ||
                            (round.end <= entry->since() && !entry->record->born_on());
      readings.push_back(*reading);
    }
    if (readings.empty()) continue;
    RoundScorer(track, round.end, *memory.mutable_levels(track)).Score(readings);
    comparisons.push_back(Compare(kTrafficSignals.at(track), readings, round.end));
  }
  for (const auto& [sample, entry] : sampled) CountSample(*entry, round.end);
  memory.set_round_ms(absl::ToUnixMillis(round.end));
  if (!sampled.empty()) memory.set_sampled_ms(memory.round_ms());
  return comparisons;
}

std::optional<double> ScoreOf(const Entry& entry, size_t track) {
  const Memory::Track* found = MeasuredTrack(entry, track);
  if (found == nullptr) return std::nullopt;
  return TrackScore(*found);
}

std::optional<double> GrossScoreOf(const Entry& entry, size_t track) {
  const Memory::Track* found = MeasuredTrack(entry, track);
  return found == nullptr ? std::nullopt : std::optional<double>(found->gross());
}

std::optional<double> RecentValue(const Entry& entry, size_t track) {
  const Memory::Track* found = MeasuredTrack(entry, track);
  return found == nullptr ? std::nullopt : std::optional<double>(found->recent());
}

std::optional<double> UsualValue(const Entry& entry, size_t track, const Memory& memory) {
  const Memory::Track* found = MeasuredTrack(entry, track);
  if (found == nullptr) return std::nullopt;
  const Memory::Level& level = memory.levels(static_cast<int>(track));
  return level.weight() > 0 ? MultipleOf(*found) * level.seen() / level.weight() : 0;
}

double RequestRate(const Entry& entry) {
  return entry.record->tracks().empty() ? 0 : entry.record->tracks(kRequestsTrack).recent();
}

}  // namespace serin::admin::verdict

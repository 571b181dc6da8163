#include "admin-service/gates/reported_traffic.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "absl/container/flat_hash_map.h"

#include "admin-service/fleet/sample_store.h"
#include "admin-service/gates/members.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

using ReportedSample = internal::v1::TrafficSamples::Sample;

// Calls `visit` with each sample of a client that counts, its session, and its time.
absl::Status VisitSamples(
    db::Transaction& tx, int64_t environment_id, const std::vector<Observation>& observations,
    absl::Time from, absl::Time to,
    absl::FunctionRef<void(const ReportedSample&, const Observation&, absl::Time)> visit) {
  absl::flat_hash_map<absl::string_view, const Observation*> sessions;
  std::set<std::string> apps;
  for (const Observation& session : observations) {
    if (!session.counts || !session.streams) continue;
    sessions[session.session_id] = &session;
    apps.insert(Id(session.client.app()).key());
  }
  if (sessions.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<TimedSamples> all,
                   LoadSamples(tx, environment_id, {apps.begin(), apps.end()}, from, to));
  for (const auto& [time, samples] : all) {
    for (const ReportedSample& sample : samples.samples()) {
      const auto session = sessions.find(sample.session_id());
      if (session != sessions.end()) visit(sample, *session->second, time);
    }
  }
  return absl::OkStatus();
}

verdict::Sample SampleOf(absl::string_view name, const ReportedSample& sum) {
  verdict::Sample sample{std::string(name), sum.seconds(), sum.requests(), sum.errors()};
  if (sum.requests() > 0 && sum.latency_seconds() > 0)
    sample.mean_latency = sum.latency_seconds() / sum.requests();
  if (sum.tail_seconds() > 0) sample.tail_latency = sum.tail_seconds();
  return sample;
}

}  // namespace

absl::StatusOr<Reporting> FindReporting(db::Transaction& tx, int64_t environment_id,
                                        const std::vector<Observation>& observations,
                                        absl::Time now) {
  constexpr absl::Duration kLongestInterval = absl::Minutes(1);
  std::map<absl::string_view, double> intervals;
  const auto note = [&intervals](const ReportedSample& sample, const Observation& session,
                                 absl::Time) {
    if (session.client.watching()) intervals[NameOf(session.client)] = sample.seconds();
  };
  RETURN_IF_ERROR(
      VisitSamples(tx, environment_id, observations, now - 1.1 * kLongestInterval, now, note));
  if (intervals.empty()) return Reporting();
  std::vector<double> seconds;
  seconds.reserve(intervals.size());
  for (const auto& [name, interval] : intervals) seconds.push_back(interval);
  std::ranges::sort(seconds);
  return Reporting{static_cast<int>(seconds.size()),
                   std::clamp(absl::Seconds(std::round(seconds[seconds.size() / 2])),
                              absl::Seconds(1), kLongestInterval)};
}

absl::StatusOr<std::vector<verdict::Round>> LoadReportedRounds(
    db::Transaction& tx, int64_t environment_id, const std::vector<Observation>& observations,
    const RoundTimes& times) {
  std::vector<std::map<absl::string_view, ReportedSample>> sums(times.count);
  std::map<std::pair<size_t, absl::string_view>, double> seconds_by_session;
  const auto add = [&](const ReportedSample& sample, const Observation& session, absl::Time time) {
    const auto round = std::clamp<int64_t>(
        absl::Ceil(time - times.first, times.interval) / times.interval, 0, times.count - 1);
    ReportedSample& sum = sums.at(round)[NameOf(session.client)];
    // One process's reports follow each other, and those of a host's processes overlap.
    sum.set_seconds(std::max(sum.seconds(),
                             seconds_by_session[{round, session.session_id}] += sample.seconds()));
    sum.set_requests(sum.requests() + sample.requests());
    sum.set_errors(sum.errors() + sample.errors());
    sum.set_latency_seconds(sum.latency_seconds() + sample.latency_seconds());
    sum.set_tail_seconds(std::max(sum.tail_seconds(), sample.tail_seconds()));
  };
  RETURN_IF_ERROR(VisitSamples(tx, environment_id, observations, times.first - times.interval,
                               times.first + (times.count - 1) * times.interval, add));
  std::vector<verdict::Round> rounds;
  for (int i = 0; i < times.count; ++i) {
    rounds.push_back({times.first + i * times.interval});
    for (const auto& [name, sum] : sums[i]) rounds.back().samples.push_back(SampleOf(name, sum));
  }
  return rounds;
}

}  // namespace serin::admin

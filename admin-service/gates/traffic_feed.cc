#include "admin-service/gates/traffic_feed.h"

#include <algorithm>

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/lookup.h"
#include "admin-service/gates/members.h"
#include "admin-service/gates/promql.h"
#include "admin-service/gates/reported_traffic.h"
#include "admin-service/gates/series_store.h"
#include "admin-service/outbound/endpoint_store.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

constexpr absl::Duration kSearchInterval = absl::Seconds(3);
// A sample is stored a moment after its time.
constexpr absl::Duration kStoringTime = absl::Milliseconds(500);
constexpr int kMostRounds = 60;
constexpr absl::Duration kLongestPast = absl::Minutes(15);

}  // namespace

absl::StatusOr<std::pair<outbound::Request, std::string>> MetricsEndpointOf(
    db::Transaction& tx, const ResourceName& target) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, target));
  const std::string& id = env.resource.metrics();
  if (id.empty()) return Error(reasons::kNotFound, Describe(env.name), " has no metrics");
  ASSIGN_OR_RETURN(outbound::Request request, RequestTo(tx, id, target));
  return std::pair(std::move(request), id);
}

absl::StatusOr<std::vector<verdict::Round>> TrafficFeed::Read(const Ask& ask) {
  if (feed_.interval_ms() == 0) RETURN_IF_ERROR(Search(ask));
  if (feed_.interval_ms() == 0) return std::vector<verdict::Round>();
  if (feed_.has_series()) return ReadPrometheus(ask);
  const RoundTimes times = RoundsDueAt(now_);
  if (times.count == 0) return std::vector<verdict::Round>();
  return LoadReportedRounds(tx_, parent_.environment_id, observations_, times);
}

absl::Status TrafficFeed::Search(const Ask& ask) {
  if (now_ - absl::FromUnixMillis(feed_.searched_ms()) < kSearchInterval) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Reporting reporting,
                   FindReporting(tx_, parent_.environment_id, observations_, now_));
  const auto endpoint = MetricsEndpointOf(tx_, parent_.name);
  if (!absl::IsNotFound(endpoint.status())) RETURN_IF_ERROR(endpoint.status());
  const ClientLabels labels(members_);
  absl::StatusOr<FoundSeries> found = FoundSeries();
  if (endpoint.ok() && !labels.empty() &&
      2 * reporting.clients <= std::ranges::count_if(members_, &verdict::Member::alive)) {
    ASSIGN_OR_RETURN(const v1::Series own, LoadAppSeries(tx_, parent_.name.app));
    const std::vector<v1::Series> candidates = CandidateSeries(own);
    const auto* answer = ask(absl::StrCat("search ", feed_.searched_ms()),
                             SearchRequest(candidates, labels, endpoint->first));
    if (answer == nullptr) return absl::OkStatus();
    found = FoundIn(*answer, candidates, labels);
  }
  feed_.set_searched_ms(absl::ToUnixMillis(now_));
  feed_.set_trouble(std::string(found.status().message()));
  if (found.ok() && found->clients > reporting.clients && found->interval > absl::ZeroDuration()) {
    feed_.set_interval_ms(absl::ToInt64Milliseconds(found->interval));
    feed_.set_endpoint(endpoint->second);
    *feed_.mutable_series() = found->series.value_or(v1::Series());
  } else if (reporting.clients > 0) {
    feed_.set_interval_ms(absl::ToInt64Milliseconds(reporting.interval));
    feed_.clear_trouble();
  }
  return absl::OkStatus();
}

RoundTimes TrafficFeed::RoundsDueAt(absl::Time time) const {
  const absl::Time latest = time - kStoringTime;
  const int64_t most = std::min<int64_t>(kMostRounds, kLongestPast / interval());
  const absl::Time last =
      std::max(absl::FromUnixMillis(fleet_.round_ms()),
               absl::FromUnixMillis(absl::ToUnixMillis(latest)) - most * interval());
  return {last + interval(), interval(),
          static_cast<int>(std::max<int64_t>(0, (latest - last) / interval()))};
}

absl::StatusOr<std::vector<verdict::Round>> TrafficFeed::ReadPrometheus(const Ask& ask) {
  const ClientLabels labels(members_);
  if (feed_.asking_ms() == 0) {
    const bool is_resting = !feed_.trouble().empty() &&
                            now_ - absl::FromUnixMillis(feed_.searched_ms()) < kSearchInterval;
    if (is_resting || labels.empty() || RoundsDueAt(now_).count == 0)
      return std::vector<verdict::Round>();
    feed_.set_asking_ms(absl::ToUnixMillis(now_));
  }
  const RoundTimes times = RoundsDueAt(absl::FromUnixMillis(feed_.asking_ms()));
  const absl::StatusOr<outbound::Request> endpoint = RequestTo(tx_, feed_.endpoint(), parent_.name);
  if (!absl::IsNotFound(endpoint.status())) RETURN_IF_ERROR(endpoint.status());
  absl::StatusOr<std::vector<verdict::Round>> rounds = std::vector<verdict::Round>();
  if (!endpoint.ok()) {
    rounds = endpoint.status();
  } else if (times.count > 0) {
    const auto* answer = ask(absl::StrCat("rounds ", feed_.asking_ms()),
                             RoundsRequest(feed_.series(), labels, times, *endpoint));
    if (answer == nullptr) return rounds;
    rounds = RoundsIn(*answer, feed_.series(), labels, times);
  }
  feed_.clear_asking_ms();
  feed_.set_trouble(std::string(rounds.status().message()));
  if (rounds.ok()) return rounds;
  feed_.set_searched_ms(absl::ToUnixMillis(now_));
  return std::vector<verdict::Round>();
}

std::string TrafficFeed::source() const {
  if (feed_.interval_ms() == 0) return "";
  const std::string every = ", every " + absl::FormatDuration(interval());
  if (!feed_.has_series()) return "the clients' own reports" + every;
  return absl::StrCat(MetricNameIn(feed_.series().requests()), " at ", feed_.endpoint(), every);
}

bool TrafficFeed::is_starting() const {
  if (!feed_.trouble().empty()) return false;
  return feed_.interval_ms() == 0 ? feed_.searched_ms() == 0 : fleet_.round_ms() == 0;
}

std::string TrafficFeed::trouble() const {
  if (is_starting()) return "waiting for Prometheus's first answer";
  if (feed_.interval_ms() == 0)
    return feed_.trouble().empty() ? ""
                                   : "at the environment's metrics endpoint, " + feed_.trouble();
  if (now_ - absl::FromUnixMillis(fleet_.sampled_ms()) <= 3 * interval() + 2 * kSearchInterval)
    return "";
  return feed_.trouble().empty() ? "there are no recent samples in " + source() : feed_.trouble();
}

absl::StatusOr<bool> HasMeasuredTraffic(db::Transaction& tx, const Namespace& parent,
                                        const std::vector<Observation>& observations) {
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  ASSIGN_OR_RETURN(const Reporting reporting,
                   FindReporting(tx, parent.environment_id, observations, now));
  if (reporting.clients > 0) return true;
  const auto endpoint = MetricsEndpointOf(tx, parent.name);
  if (absl::IsNotFound(endpoint.status())) return false;
  RETURN_IF_ERROR(endpoint.status());
  const ClientLabels labels(MembersOf(observations, now, now));
  if (labels.empty()) return false;
  ASSIGN_OR_RETURN(const v1::Series own, LoadAppSeries(tx, parent.name.app));
  const std::vector<v1::Series> candidates = CandidateSeries(own);
  outbound::Request request = SearchRequest(candidates, labels, endpoint->first);
  // The caller is waiting.
  request.timeout = absl::Seconds(4);
  ASSIGN_OR_RETURN(const auto* answer, tx.CallOutside<absl::StatusOr<outbound::Answer>>(
                                           "series of " + parent.name.key(),
                                           [request] { return outbound::Post(request); }));
  const absl::StatusOr<FoundSeries> found = FoundIn(*answer, candidates, labels);
  if (found.ok()) return found->clients > 0;
  return Error(reasons::kEndpointFailed, "cannot look for the clients' series at endpoint ",
               endpoint->second, ": ", found.status().message());
}

}  // namespace serin::admin

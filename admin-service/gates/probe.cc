#include "admin-service/gates/probe.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

#include "admin-service/gates/json_member.h"
#include "admin-service/gates/prometheus.h"
#include "admin-service/gates/promql.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/placeholders.h"

namespace serin::admin {
namespace {

using Json = nlohmann::json;
using Reading = v1::Verdict::Reading;

constexpr size_t kMostQuotedBytes = 300;

Json Parsed(const outbound::Answer& answer) {
  return Json::parse(answer.body, nullptr, /*allow_exceptions=*/false);
}

absl::StatusOr<std::string> QueryFor(const v1::Gate& gate, const ProbeSubject& subject) {
  const ResourceName& target = subject.target;
  return Substitute(gate.query(),
                    {{"on_branch", AddressPattern(subject.on_branch)},
                     {"off_branch", AddressPattern(subject.off_branch)},
                     {"canary", subject.canary},
                     {"stable", subject.stable},
                     {"app", target.app.str()},
                     {"env", target.env.str()},
                     {"cluster", target.cluster.str()},
                     {"namespace", target.ns.str()}},
                    limits::kNamespaceBytes);
}

Reading ReadingOf(v1::Verdict::Outcome outcome, absl::string_view message) {
  Reading reading;
  reading.set_outcome(outcome);
  reading.set_message(std::string(message));
  return reading;
}

Reading PrometheusReading(const v1::Gate& gate, double share,
                          const absl::StatusOr<outbound::Answer>& answer) {
  const absl::StatusOr<prometheus::Result> result = prometheus::ResultIn(answer);
  if (!result.ok()) return ReadingOf(v1::Verdict::OUTCOME_INCONCLUSIVE, result.status().message());
  if (!result->warning.empty()) {
    return ReadingOf(v1::Verdict::OUTCOME_INCONCLUSIVE, "Prometheus warns " + result->warning);
  }
  std::vector<double> values;
  for (const prometheus::Series& series : result->series) {
    // A ratio of no errors to no requests is NaN.
    if (!std::isnan(series.points.front().second)) values.push_back(series.points.front().second);
  }
  if (values.empty())
    return ReadingOf(v1::Verdict::OUTCOME_INCONCLUSIVE, "the query has no samples");
  const auto excess = [&gate](double value) {
    constexpr double kNone = -std::numeric_limits<double>::infinity();
    return std::max(gate.has_max() ? value - gate.max() : kNone,
                    gate.has_min() ? gate.min() - value : kNone);
  };
  const double worst = std::ranges::max(values, {}, excess);
  Reading reading = ReadingOf(v1::Verdict::OUTCOME_HEALTHY, absl::StrCat(worst, " is in bounds"));
  if (gate.has_max() && worst > gate.max()) {
    reading = ReadingOf(v1::Verdict::OUTCOME_FAILED, absl::StrCat(worst, " is above ", gate.max()));
  } else if (gate.has_min() && worst < gate.min() && gate.min() > 0 && share < 1) {
    // Early in a step, a sum that is behind may yet catch up.
    const double due = gate.min() * share;
    reading =
        ReadingOf(worst > 0 && worst >= due ? v1::Verdict::OUTCOME_HEALTHY
                                            : v1::Verdict::OUTCOME_INCONCLUSIVE,
                  absl::StrCat(worst, " so far, with ", due, " due by this part of its range"));
  } else if (gate.has_min() && worst < gate.min()) {
    reading = ReadingOf(v1::Verdict::OUTCOME_FAILED, absl::StrCat(worst, " is below ", gate.min()));
  }
  reading.set_value(worst);
  reading.set_series(static_cast<int32_t>(values.size()));
  return reading;
}

// HTTP statuses that are about reaching the check, and not about what it checks.
bool IsTransportStatus(int status) {
  constexpr std::array kStatuses{401, 403, 404, 405, 407, 408, 429, 502, 503, 504};
  return status < 400 || std::ranges::find(kStatuses, status) != kStatuses.end();
}

Reading WebhookReading(const absl::StatusOr<outbound::Answer>& answer) {
  if (!answer.ok()) return ReadingOf(v1::Verdict::OUTCOME_INCONCLUSIVE, answer.status().message());
  const Json body = Parsed(*answer);
  const Json& healthy = MemberIn(body, "healthy");
  // Such as Python's {"healthy": false, "value": NaN}.
  const bool is_garbled =
      body.is_discarded() && absl::StartsWith(absl::StripLeadingAsciiWhitespace(answer->body), "{");
  v1::Verdict::Outcome outcome = v1::Verdict::OUTCOME_FAILED;
  if (!answer->ok()) {
    if (IsTransportStatus(answer->status)) outcome = v1::Verdict::OUTCOME_INCONCLUSIVE;
  } else if (is_garbled || (body.contains("healthy") && !healthy.is_boolean())) {
    outcome = v1::Verdict::OUTCOME_INCONCLUSIVE;
  } else if (body != false && healthy != false) {
    outcome = v1::Verdict::OUTCOME_HEALTHY;
  }
  const std::string said =
      body.contains("message") ? TextOf(MemberIn(body, "message")) : answer->body;
  Reading reading =
      ReadingOf(outcome, absl::StrCat("HTTP ", answer->status,
                                      said.empty() ? "" : ", " + Quote(said, kMostQuotedBytes)));
  if (const Json& value = MemberIn(body, "value"); value.is_number()) {
    reading.set_value(value.get<double>());
  }
  return reading;
}

}  // namespace

absl::StatusOr<outbound::Request> ProbeRequestFor(const v1::Gate& gate, const ProbeSubject& subject,
                                                  outbound::Request request) {
  if (gate.kind() == v1::Gate::KIND_PROMETHEUS) {
    ASSIGN_OR_RETURN(const std::string query, QueryFor(gate, subject));
    return prometheus::InstantQuery(WithRangesWithin(query, subject.step_age).text,
                                    std::move(request));
  }
  request.headers.emplace_back("Content-Type: application/json");
  Json body{{"gate", gate.name()},
            {"rollout", subject.rollout},
            {"target", subject.target.str()},
            {"onBranch", subject.on_branch},
            {"offBranch", subject.off_branch}};
  if (!subject.canary.empty())
    body.update({{"canary", subject.canary}, {"stable", subject.stable}});
  request.body = body.dump();
  return request;
}

Reading ReadingFrom(const v1::Gate& gate, const absl::StatusOr<outbound::Answer>& answer,
                    absl::Duration step_age) {
  Reading reading =
      gate.kind() == v1::Gate::KIND_PROMETHEUS
          ? PrometheusReading(gate, WithRangesWithin(gate.query(), step_age).share, answer)
          : WebhookReading(answer);
  if (gate.has_min()) reading.set_min(gate.min());
  if (gate.has_max()) reading.set_max(gate.max());
  return reading;
}

absl::Status TryQuery(const v1::Gate& gate, const ResourceName& app,
                      const outbound::Request& endpoint) {
  const auto run = [&](const std::string& query) -> absl::StatusOr<prometheus::Result> {
    outbound::Request request = prometheus::InstantQuery(query, endpoint);
    // The caller is waiting, and its own deadline must outlast two of these.
    request.timeout = absl::Seconds(4);
    absl::StatusOr<prometheus::Result> samples = prometheus::ResultIn(outbound::Post(request));
    if (!HasReason(samples.status(), reasons::kEndpointFailed)) return samples;
    return Error(reasons::kEndpointFailed, "cannot try the query at endpoint ", gate.endpoint(),
                 ": ", samples.status().message(), "; force it to store it untried");
  };
  ASSIGN_OR_RETURN(const std::string query, QueryFor(gate, {.target = app}));
  RETURN_IF_ERROR(run(query).status());

  std::set<std::string> unknown = MetricsIn(query);
  if (unknown.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(
      const prometheus::Result known,
      run(absl::StrCat("count by (__name__) ({__name__=~\"", absl::StrJoin(unknown, "|"), "\"})")));
  for (const prometheus::Series& series : known.series) unknown.erase(series.label("__name__"));
  if (unknown.empty()) return absl::OkStatus();
  return Error(reasons::kInvalidQuery, "Prometheus has no metric ",
               QuoteSome({unknown.begin(), unknown.end()}),
               "; correct the name, or force it if the metric has yet to appear");
}

}  // namespace serin::admin

#include "admin-service/gates/series.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

#include "admin-service/gates/promql.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// Tells apart the parts of one query.
constexpr const char* kPartLabel = "serin_part";
// Beyond this, it is cheaper to be sent others' series than to name every client.
constexpr size_t kMostNamed = 4000;
constexpr size_t kMostAnswerMib = 128;

struct Usual {
  const char* requests;
  std::array<const char*, 2> errors;
  const char* latency;
  // Leaves out health checks and scrapes, which can drown a quiet service's real requests. `$0`
  // stands for their paths.
  const char* matchers;
};

// The paths of health checks and scrapes.
constexpr const char* kProbePaths =
    "(/.*)?/(actuator(/.*)?|health(z|check|/.*)?|livez|readyz|metrics|ping)";

constexpr std::array<Usual, 5> kUsualSeries{{
    // Spring Boot, by Micrometer.
    {"http_server_requests_seconds_count",
     {R"(status=~"5..")"},
     "http_server_requests_seconds",
     R"(uri!~"$0")"},
    // OpenTelemetry.
    {"http_server_request_duration_seconds_count",
     {R"(http_response_status_code=~"5..")"},
     "http_server_request_duration_seconds",
     R"(http_route!~"$0")"},
    // gRPC's middleware. The other codes are the caller's doing.
    {"grpc_server_handled_total",
     {R"(grpc_code=~"Unknown|DeadlineExceeded|Unimplemented|Internal|Unavailable|DataLoss")"},
     "grpc_server_handling_seconds",
     R"(grpc_service!="grpc.health.v1.Health")"},
    {"istio_requests_total",
     {R"(response_code=~"5..")", R"(grpc_response_status=~"2|4|12|13|14|15")"},
     "istio_request_duration_milliseconds",
     R"(reporter="destination")"},
    // The convention of Prometheus's own client libraries.
    {"http_requests_total",
     {R"(code=~"5..")", R"(status=~"5..")"},
     "http_request_duration_seconds",
     R"(handler!~"$0",path!~"$0")"},
}};

v1::Series SeriesOf(const Usual& usual) {
  const std::string matchers = absl::StrReplaceAll(usual.matchers, {{"$0", kProbePaths}});
  v1::Series series;
  series.set_requests(absl::StrCat(usual.requests, "{", matchers, "}"));
  for (const char* errors : usual.errors) {
    if (errors != nullptr) series.add_errors(Narrowed(series.requests(), "", errors));
  }
  series.set_latency(absl::StrCat(usual.latency, "{", matchers, "}"));
  return series;
}

std::string AsPart(const std::string& query, absl::string_view part) {
  return absl::StrCat("label_replace(", query, R"(, ")", kPartLabel, R"(", ")", part,
                      R"(", "", ""))");
}

bool IsPlain(absl::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("._:-", c);
  });
}

absl::StatusOr<prometheus::Result> WholeResultIn(const absl::StatusOr<outbound::Answer>& answer,
                                                 bool is_range) {
  ASSIGN_OR_RETURN(prometheus::Result result, prometheus::ResultIn(answer, is_range));
  if (result.warning.empty()) return result;
  return Error(reasons::kEndpointFailed, "Prometheus warns ", result.warning);
}

// One client's rates in one round.
struct Rates {
  void Add(absl::string_view part, double value) {
    if (part == "requests") requests = requests.value_or(0) + value;
    if (part == "errors") errors += value;
    if (part == "time") time += value;
    if (part == "timed") timed += value;
  }

  std::optional<double> requests;
  double errors = 0;
  double time = 0;
  double timed = 0;
};

}  // namespace

absl::Status CheckSeries(const v1::Series& series) {
  constexpr size_t kMostErrorSeries = 8;
  if (series.requests().empty())
    return Error(reasons::kInvalidField, "the series of requests is needed");
  RETURN_IF_ERROR(limits::CheckCount("series of errors", series.errors_size(), kMostErrorSeries));
  std::vector<absl::string_view> selectors(series.errors().begin(), series.errors().end());
  selectors.emplace_back(series.requests());
  if (!series.latency().empty()) selectors.emplace_back(series.latency());
  for (const absl::string_view selector : selectors) {
    RETURN_IF_ERROR(limits::CheckLength("a series", selector, limits::kDescriptionBytes));
    RETURN_IF_ERROR(CheckSelector(selector));
  }
  const std::string& label = series.label();
  const auto is_letter = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (label.empty() || (label.size() <= limits::kTermBytes && !absl::ascii_isdigit(label.front()) &&
                        std::ranges::all_of(label, is_letter))) {
    return absl::OkStatus();
  }
  return Error(reasons::kInvalidField, Quote(label), " is not a label's name");
}

std::vector<v1::Series> CandidateSeries(const v1::Series& own) {
  if (!own.label().empty()) return {own};
  std::vector<v1::Series> families{own};
  if (own.requests().empty()) {
    families.clear();
    for (const Usual& usual : kUsualSeries) families.push_back(SeriesOf(usual));
  }
  std::vector<v1::Series> candidates;
  for (const v1::Series& family : families) {
    for (const char* label : {"instance", "pod"}) candidates.emplace_back(family).set_label(label);
  }
  return candidates;
}

ClientLabels::ClientLabels(const std::vector<verdict::Member>& members) {
  for (const verdict::Member& member : members) {
    if (!member.alive) continue;
    for (const std::string& alias : {member.shown->id(), member.shown->ip()}) {
      if (!IsPlain(alias)) continue;
      const auto [known, is_new] = names_.emplace(alias, member.name);
      if (!is_new && known->second != member.name) known->second.clear();
    }
  }
  absl::erase_if(names_, [](const auto& known) { return known.second.empty(); });
}

std::string ClientLabels::Matcher(const std::string& label) const {
  if (names_.size() > kMostNamed) return label + R"(!="")";
  std::set<std::string> aliases;
  for (const auto& [alias, name] : names_) aliases.insert(alias);
  return absl::StrCat(label, R"(=~")", AddressPattern(aliases), R"((:[0-9]+)?")");
}

const std::string* ClientLabels::Find(absl::string_view value) const {
  auto found = names_.find(value);
  if (found == names_.end()) {
    if (!absl::EndsWith(value, "]")) value = value.substr(0, value.rfind(':'));
    found = names_.find(absl::StripSuffix(absl::StripPrefix(value, "["), "]"));
  }
  return found == names_.end() ? nullptr : &found->second;
}

outbound::Request SearchRequest(const std::vector<v1::Series>& candidates,
                                const ClientLabels& labels, outbound::Request endpoint) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const std::string& label = candidates[i].label();
    const std::string range =
        Narrowed(candidates[i].requests(), "", labels.Matcher(label)) + "[3m]";
    parts.push_back(
        AsPart(absl::StrCat("sum by (", label, ") (rate(", range, "))"), absl::StrCat(i)));
    // A counter's last increase over its last rate is the time between its last two scrapes.
    parts.push_back(
        AsPart(absl::StrCat("quantile(0.5, idelta(", range, ") / irate(", range, ") > 0)"),
               absl::StrCat(i)));
  }
  endpoint.most_answer_mib = kMostAnswerMib;
  return prometheus::InstantQuery(absl::StrJoin(parts, " or "), std::move(endpoint));
}

absl::StatusOr<FoundSeries> FoundIn(const absl::StatusOr<outbound::Answer>& answer,
                                    const std::vector<v1::Series>& candidates,
                                    const ClientLabels& labels) {
  struct Coverage {
    std::set<absl::string_view> clients;
    double rate = 0;
    double interval = 0;
  };
  ASSIGN_OR_RETURN(const prometheus::Result result, WholeResultIn(answer, /*is_range=*/false));
  std::vector<Coverage> coverages(candidates.size());
  for (const prometheus::Series& series : result.series) {
    size_t i = 0;
    const double value = series.points.front().second;
    if (!absl::SimpleAtoi(series.label(kPartLabel), &i) || i >= candidates.size() ||
        !std::isfinite(value))
      continue;
    const std::string& client = series.label(candidates[i].label());
    if (client.empty()) {
      coverages[i].interval = value;
    } else if (const std::string* name = labels.Find(client)) {
      coverages[i].clients.insert(*name);
      coverages[i].rate += value;
    }
  }
  // Rates count only by their magnitude, so that of two views of the same requests the first wins.
  const auto best = std::ranges::max_element(coverages, {}, [](const Coverage& coverage) {
    return std::tuple(coverage.rate > 0, coverage.clients.size(), std::ilogb(coverage.rate));
  });
  if (best->clients.empty()) return FoundSeries();
  const double seconds =
      best->interval > 0 ? std::clamp(std::round(best->interval), 1.0, 120.0) : 0;
  return FoundSeries{candidates.at(best - coverages.begin()),
                     static_cast<int>(best->clients.size()), absl::Seconds(seconds)};
}

outbound::Request RoundsRequest(const v1::Series& series, const ClientLabels& labels,
                                const RoundTimes& times, outbound::Request endpoint) {
  const std::string matcher = labels.Matcher(series.label());
  // irate takes the last two scrapes, so each round has one scrape's worth, and a restart is no
  // drop.
  const auto rate = [&](absl::string_view selector, absl::string_view suffix) {
    return absl::StrCat("irate(", Narrowed(selector, suffix, matcher), "[",
                        absl::ToInt64Milliseconds(2.5 * times.interval), "ms])");
  };
  const auto part = [&](const std::string& rates, absl::string_view name) {
    return AsPart(absl::StrCat("sum by (", series.label(), ") (", rates, ")"), name);
  };
  std::vector<std::string> parts{part(rate(series.requests(), ""), "requests")};
  std::vector<std::string> errors;
  for (const std::string& selector : series.errors()) {
    // Two counters with the same labels would hide each other, and one matched twice must.
    errors.push_back(absl::StrCat("label_replace(", rate(selector, ""), R"(, "serin_metric", ")",
                                  MetricNameIn(selector), R"(", "", ""))"));
  }
  if (!errors.empty()) parts.push_back(part(absl::StrJoin(errors, " or "), "errors"));
  if (!series.latency().empty()) {
    parts.push_back(part(rate(series.latency(), "_sum"), "time"));
    parts.push_back(part(rate(series.latency(), "_count"), "timed"));
  }
  endpoint.most_answer_mib = kMostAnswerMib;
  return prometheus::RangeQuery(absl::StrJoin(parts, " or "), times.first,
                                times.first + (times.count - 1) * times.interval, times.interval,
                                std::move(endpoint));
}

absl::StatusOr<std::vector<verdict::Round>> RoundsIn(const absl::StatusOr<outbound::Answer>& answer,
                                                     const v1::Series& series,
                                                     const ClientLabels& labels,
                                                     const RoundTimes& times) {
  ASSIGN_OR_RETURN(const prometheus::Result result, WholeResultIn(answer, /*is_range=*/true));
  std::vector<std::map<absl::string_view, Rates>> rates(times.count);
  for (const prometheus::Series& found : result.series) {
    const std::string* name = labels.Find(found.label(series.label()));
    const std::string& part = found.label(kPartLabel);
    for (const auto& [time, value] : found.points) {
      const double round = std::round(absl::FDivDuration(time - times.first, times.interval));
      if (name == nullptr || round < 0 || round >= times.count || !std::isfinite(value) ||
          value < 0)
        continue;
      rates.at(static_cast<size_t>(round))[*name].Add(part, value);
    }
  }
  const absl::string_view latency = MetricNameIn(series.latency());
  const double unit =
      absl::EndsWith(latency, "_milliseconds") || absl::EndsWith(latency, "_ms") ? 1e-3 : 1;
  const double seconds = absl::ToDoubleSeconds(times.interval);
  std::vector<verdict::Round> rounds;
  for (int i = 0; i < times.count; ++i) {
    verdict::Round& round = rounds.emplace_back(verdict::Round{times.first + i * times.interval});
    for (const auto& [name, sums] : rates[i]) {
      if (!sums.requests) continue;
      // An app's own counter of requests may count only those that succeed.
      const double requests = std::max(*sums.requests, sums.errors);
      round.samples.push_back(
          {std::string(name), seconds, requests * seconds, sums.errors * seconds});
      if (sums.timed > 0) round.samples.back().mean_latency = unit * sums.time / sums.timed;
    }
  }
  return rounds;
}

}  // namespace serin::admin

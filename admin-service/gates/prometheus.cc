#include "admin-service/gates/prometheus.h"

#include <cmath>
#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

#include "admin-service/gates/json_member.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin::prometheus {
namespace {

constexpr size_t kMostQuotedBytes = 300;

std::string InSeconds(absl::Duration span) {
  return absl::StrFormat("%.3f", absl::ToDoubleSeconds(span));
}

// A point is [seconds, "value"].
std::pair<absl::Time, double> PointIn(const nlohmann::json& point) {
  double value = 0;
  if (!point.is_array() || point.size() != 2 || !point[0].is_number() ||
      !absl::SimpleAtod(TextOf(point[1]), &value)) {
    return {absl::UnixEpoch(), std::numeric_limits<double>::quiet_NaN()};
  }
  return {absl::UnixEpoch() + absl::Milliseconds(std::round(point[0].get<double>() * 1000)), value};
}

Series SeriesIn(const nlohmann::json& json, bool is_range) {
  Series series;
  for (const auto& [name, value] : MemberIn(json, "metric").items())
    series.labels[name] = TextOf(value);
  if (!is_range) series.points.push_back(PointIn(MemberIn(json, "value")));
  for (const nlohmann::json& point : MemberIn(json, "values"))
    series.points.push_back(PointIn(point));
  return series;
}

}  // namespace

outbound::Request InstantQuery(const std::string& query, outbound::Request request) {
  request.url = outbound::WithPath(request.url, "/api/v1/query");
  request.body = "query=" + outbound::PercentEncode(query);
  return request;
}

outbound::Request RangeQuery(const std::string& query, absl::Time start, absl::Time end,
                             absl::Duration step, outbound::Request request) {
  request.url = outbound::WithPath(request.url, "/api/v1/query_range");
  request.body = absl::StrCat(
      "query=", outbound::PercentEncode(query), "&start=", InSeconds(start - absl::UnixEpoch()),
      "&end=", InSeconds(end - absl::UnixEpoch()), "&step=", InSeconds(step));
  return request;
}

const std::string& Series::label(const std::string& name) const {
  static const std::string* const kNone = new std::string();
  const auto found = labels.find(name);
  return found == labels.end() ? *kNone : found->second;
}

absl::StatusOr<Result> ResultIn(const absl::StatusOr<outbound::Answer>& answer, bool is_range) {
  RETURN_IF_ERROR(answer.status());
  const nlohmann::json body =
      nlohmann::json::parse(answer->body, nullptr, /*allow_exceptions=*/false);
  if (TextOf(MemberIn(body, "status")) == "error") {
    const bool its_fault = answer->status == 400 || answer->status == 422;
    return Error(its_fault ? reasons::kInvalidQuery : reasons::kEndpointFailed, "Prometheus says ",
                 Quote(TextOf(MemberIn(body, "error")), kMostQuotedBytes));
  }
  const std::string type = TextOf(MemberIn(MemberIn(body, "data"), "resultType"));
  const nlohmann::json& found = MemberIn(MemberIn(body, "data"), "result");
  if (!answer->ok() || !found.is_array()) {
    return Error(reasons::kEndpointFailed, "the answer, with HTTP status ", answer->status,
                 ", is not one of Prometheus's");
  }
  Result result;
  if (const nlohmann::json& warnings = MemberIn(body, "warnings"); !warnings.empty()) {
    result.warning = Quote(TextOf(warnings.front()), kMostQuotedBytes);
  }
  if (type == "scalar") {
    result.series.push_back({.points = {PointIn(found)}});
  } else if (type == (is_range ? "matrix" : "vector")) {
    for (const nlohmann::json& series : found) result.series.push_back(SeriesIn(series, is_range));
  } else {
    return Error(reasons::kInvalidQuery, "the query gives a ", Quote(type),
                 " and not numbers; put a range inside a function such as rate()");
  }
  return result;
}

}  // namespace serin::admin::prometheus

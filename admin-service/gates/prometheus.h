#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/net/client/http_call.h"

// Prometheus's HTTP API.
namespace serin::admin::prometheus {

// Both complete `request`, which is addressed to an endpoint.
outbound::Request InstantQuery(const std::string& query, outbound::Request request);
outbound::Request RangeQuery(const std::string& query, absl::Time start, absl::Time end,
                             absl::Duration step, outbound::Request request);

struct Series {
  // Empty if it has no such label.
  const std::string& label(const std::string& name) const;

  std::map<std::string, std::string> labels;
  // An instant query's has one. A value that is no number is NaN.
  std::vector<std::pair<absl::Time, double>> points;
};

struct Result {
  std::vector<Series> series;
  // The first, quoted. It usually means that some of the data is missing.
  std::string warning;
};

// INVALID_QUERY if the query is to blame, and ENDPOINT_FAILED for any other failure.
absl::StatusOr<Result> ResultIn(const absl::StatusOr<outbound::Answer>& answer,
                                bool is_range = false);

}  // namespace serin::admin::prometheus

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "admin-service/gates/prometheus.h"
#include "admin-service/verdict/member.h"
#include "serin/v1/metrics.pb.h"

// Finds and reads each client's requests, errors and latency in Prometheus. Makes no call itself.
namespace serin::admin {

absl::Status CheckSeries(const v1::Series& series);

// What to look for: `own` if it names any, and otherwise what common libraries export. Each has a
// label.
std::vector<v1::Series> CandidateSeries(const v1::Series& own);

// The values by which a label can name each of the live members.
class ClientLabels {
 public:
  explicit ClientLabels(const std::vector<verdict::Member>& members);

  bool empty() const { return names_.empty(); }
  // A matcher that lets through at least the members' series.
  std::string Matcher(const std::string& label) const;
  // The name of the member, or null.
  const std::string* Find(absl::string_view value) const;

 private:
  // By id or address. Empty for an address that several share.
  absl::flat_hash_map<std::string, std::string> names_;
};

struct FoundSeries {
  // The candidate that the most clients have.
  std::optional<v1::Series> series;
  int clients = 0;
  // Between two scrapes. Zero while the clients serve no requests.
  absl::Duration interval;
};

outbound::Request SearchRequest(const std::vector<v1::Series>& candidates,
                                const ClientLabels& labels, outbound::Request endpoint);
absl::StatusOr<FoundSeries> FoundIn(const absl::StatusOr<outbound::Answer>& answer,
                                    const std::vector<v1::Series>& candidates,
                                    const ClientLabels& labels);

// The ends of some rounds, one scrape interval apart.
struct RoundTimes {
  absl::Time first;
  absl::Duration interval;
  int count = 0;
};

outbound::Request RoundsRequest(const v1::Series& series, const ClientLabels& labels,
                                const RoundTimes& times, outbound::Request endpoint);
absl::StatusOr<std::vector<verdict::Round>> RoundsIn(const absl::StatusOr<outbound::Answer>& answer,
                                                     const v1::Series& series,
                                                     const ClientLabels& labels,
                                                     const RoundTimes& times);

}  // namespace serin::admin

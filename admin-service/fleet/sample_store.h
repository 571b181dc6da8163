#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"
#include "serin/internal/v1/config.pb.h"

// What clients have said on their streams about the requests that they serve.
namespace serin::admin {

// `samples` are by app.
absl::Status InsertSamples(
    db::Transaction& tx, int64_t environment_id,
    const google::protobuf::Map<std::string, internal::v1::TrafficSamples>& samples);

struct TimedSamples {
  absl::Time time;
  internal::v1::TrafficSamples samples;
};

// Those that were reported after `from` and up to `to`, oldest first.
absl::StatusOr<std::vector<TimedSamples>> LoadSamples(db::Transaction& tx, int64_t environment_id,
                                                      const std::vector<std::string>& app_keys,
                                                      absl::Time from, absl::Time to);

absl::Status TrimSamples(db::Transaction& tx);

}  // namespace serin::admin

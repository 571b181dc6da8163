#pragma once

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/metrics.pb.h"

// The series that an app has named as its own. Empty if it has none.
namespace serin::admin {

absl::StatusOr<v1::Series> LoadAppSeries(db::Transaction& tx, const Id& app);
absl::Status SaveAppSeries(Write& write, const Id& app, const v1::Series& series);

}  // namespace serin::admin

#pragma once

#include <cstdint>

#include "absl/status/status.h"

#include "admin-service/core/context.h"
#include "serin/internal/v1/config.pb.h"

namespace serin::admin {

// Prolongs the sessions whose long polls the report shows, and ends those whose polls have ended.
absl::Status RecordPolls(db::Transaction& tx, int64_t environment_id,
                         const internal::v1::ReportClientsRequest& report);

}  // namespace serin::admin

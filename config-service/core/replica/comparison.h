#pragma once

#include <string>

#include "config-service/core/replica/log_cursor.h"
#include "config-service/core/replica/source.h"

namespace serin::config {

// What a replica has found on comparing itself with the database. As ReportComparisonRequest.
struct Comparison {
  std::string epoch;
  bool is_witness = false;
  int64_t revision = 0;
  changelog::History seen;
  // Its only entries are those that the database has lost.
  Image lost;
};

}  // namespace serin::config

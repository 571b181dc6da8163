#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "client/cli/output/output.h"

namespace serin::cli {

// Lets a command that polls the portal outlast an outage of up to five minutes. Reports the
// outage's start and end on `err`.
class OutageTolerance {
 public:
  explicit OutageTolerance(Output& err) : err_(err) {}

  // Returns OK if the caller should poll again, or `failure` if it is no outage or has lasted too
  // long.
  absl::Status RecordFailure(const absl::Status& failure);
  void RecordSuccess();

 private:
  Output& err_;
  std::optional<absl::Time> start_;
};

}  // namespace serin::cli

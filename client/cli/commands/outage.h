#pragma once

#include <optional>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "client/cli/output/output.h"

namespace serin::cli {

// Lets a command that follows something bear with an outage of the portal, and says so on `err`.
class OutageTolerance {
 public:
  explicit OutageTolerance(Output& err) : err_(err) {}

  // OK while `failure` is an outage that may yet pass.
  absl::Status RecordFailure(const absl::Status& failure);
  void RecordSuccess();

 private:
  Output& err_;
  std::optional<absl::Time> start_;
};

}  // namespace serin::cli

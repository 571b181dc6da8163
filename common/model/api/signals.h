#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "serin/v1/metrics.pb.h"

// The words for signals, in pipelines and on the command line.
namespace serin {

absl::string_view WordFor(v1::Signal signal);
absl::StatusOr<v1::Signal> ParseSignal(absl::string_view word);

}  // namespace serin

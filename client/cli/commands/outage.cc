#include "client/cli/commands/outage.h"

#include <utility>

#include "absl/time/clock.h"

#include "client/cli/commands/rollouts/verdict_text.h"

namespace serin::cli {
namespace {

constexpr absl::Duration kLongestOutage = absl::Minutes(5);

}  // namespace

absl::Status OutageTolerance::RecordFailure(const absl::Status& failure) {
  if (!absl::IsUnavailable(failure) && !absl::IsDeadlineExceeded(failure)) return failure;
  if (!start_.has_value()) {
    start_ = absl::Now();
    err_.ShowLiveLine("");
    err_.Print(absl::StrCat("warning: out of touch, and trying again for ",
                            DurationText(kLongestOutage), ": ", failure.message()),
               Colour::kYellow);
  }
  return absl::Now() - *start_ < kLongestOutage ? absl::OkStatus() : failure;
}

void OutageTolerance::RecordSuccess() {
  if (!std::exchange(start_, std::nullopt).has_value()) return;
  err_.ShowLiveLine("");
  err_.Print("In touch again.");
}

}  // namespace serin::cli

#include "common/base/runtime/request_meter.h"

namespace serin::metrics {

Outcome OutcomeOf(const absl::Status& status) {
  if (status.ok()) return Outcome::kOk;
  const bool is_ours = absl::IsUnavailable(status) || absl::IsInternal(status) ||
                       absl::IsUnknown(status) || absl::IsDataLoss(status) ||
                       absl::IsDeadlineExceeded(status);
  return is_ours ? Outcome::kFailed : Outcome::kRefused;
}

Outcome OutcomeOfHttp(int status) {
  if (status < 400) return Outcome::kOk;
  return status < 500 ? Outcome::kRefused : Outcome::kFailed;
}

void RequestMeter::Count(Outcome outcome, std::optional<Clock::time_point> start) {
  const auto counter = [this](const char* word) {
    Labels labels = labels_;
    labels["outcome"] = word;
    return Counter("serin_requests_total", "Requests that have been answered", labels);
  };
  std::call_once(made_, [&] {
    series_ = std::make_unique<Series>(Series{
        {counter("ok"), counter("refused"), counter("failed")},
        DurationHistogram("serin_request_seconds", "From a request to its answer", labels_)});
  });
  series_->by_outcome.at(static_cast<size_t>(outcome)).Increment();
  if (start) series_->seconds.Observe(absl::FromChrono(Clock::now() - *start));
}

}  // namespace serin::metrics

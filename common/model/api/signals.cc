#include "common/model/api/signals.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin {
namespace {

// In the order of the signals' numbers, from 1.
constexpr std::array<absl::string_view, v1::Signal_MAX> kSignalWords{
    "losses", "starts", "errors", "latency", "tail-latency", "requests"};

}  // namespace

absl::string_view WordFor(v1::Signal signal) {
  return signal > 0 && signal <= v1::Signal_MAX ? kSignalWords.at(signal - 1) : "unknown";
}

absl::StatusOr<v1::Signal> ParseSignal(absl::string_view word) {
  const auto* found = std::ranges::find(kSignalWords, word);
  if (found != kSignalWords.end()) return static_cast<v1::Signal>(found - kSignalWords.begin() + 1);
  return Error(reasons::kInvalidField, Quote(word), " is not a signal; they are ",
               absl::StrJoin(kSignalWords, ", "));
}

}  // namespace serin

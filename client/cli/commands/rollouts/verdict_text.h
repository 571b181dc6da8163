#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

#include "client/cli/output/output.h"
#include "serin/v1/gates.pb.h"

// Formats a health gate's verdict for people.
namespace serin::cli {

// "4m59s". Tenths are kept only below ten seconds.
std::string DurationText(absl::Duration span);

// A gate's or a reading's bounds: "at most 0.5", "at least 1", "from 1 to 2", or empty.
template <typename Bounded>
std::string BoundsText(const Bounded& bounded) {
  if (bounded.has_min() && bounded.has_max()) {
    return absl::StrCat("from ", bounded.min(), " to ", bounded.max());
  }
  if (bounded.has_min()) return absl::StrCat("at least ", bounded.min());
  return bounded.has_max() ? absl::StrCat("at most ", bounded.max()) : "";
}

// "[#####...............] 1m15s of 5m, 10 on the branch (2 pending), 90 off it".
std::string BakeText(const v1::Verdict& verdict);

// Indented lines: the counts, then each suspect and each reading.
std::vector<Line> VerdictLines(const v1::Verdict& verdict);

}  // namespace serin::cli

#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/flags/commandlineflag.h"
#include "absl/flags/flag.h"
#include "absl/flags/reflection.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"

namespace serin {

// The flag's value, or an error that names the flag and its range.
inline absl::StatusOr<absl::Duration> TimeFlag(const absl::Flag<absl::Duration>& flag,
                                               absl::Duration shortest, absl::Duration longest) {
  const absl::Duration value = absl::GetFlag(flag);
  if (value >= shortest && value <= longest) return value;
  return absl::InvalidArgumentError(absl::StrCat("--", absl::GetFlagReflectionHandle(flag).Name(),
                                                 ": must be from ", absl::FormatDuration(shortest),
                                                 " to ", absl::FormatDuration(longest)));
}

// The flag's value, or an error that names the flag, unless it is at least 1.
inline absl::StatusOr<size_t> CountFlag(const absl::Flag<uint32_t>& flag) {
  if (const uint32_t value = absl::GetFlag(flag); value > 0) return value;
  return absl::InvalidArgumentError(
      absl::StrCat("--", absl::GetFlagReflectionHandle(flag).Name(), ": must be more than zero"));
}

}  // namespace serin

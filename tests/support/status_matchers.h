#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/error.h"

namespace serin::test {

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }

template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

// EXPECT_THAT(result, FailsWith(reasons::kNotFound, "part of the message"));
MATCHER_P2(FailsWith, reason, text,
           std::string("fails with ") + reason.name + " and mentions " +
               ::testing::PrintToString(text)) {
  const absl::Status& status = StatusOf(arg);
  *result_listener << status;
  return status.code() == reason.code && HasReason(status, reason) &&
         status.message().find(text) != absl::string_view::npos;
}

inline auto FailsWith(const Reason& reason) { return FailsWith(reason, ""); }

// The value of a result that the test needs to go on. An error ends the test as a failure.
template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

}  // namespace serin::test

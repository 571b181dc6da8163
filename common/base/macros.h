#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define SERIN_CONCAT_INNER(a, b) a##b
#define SERIN_CONCAT(a, b) SERIN_CONCAT_INNER(a, b)

// Returns the absl::Status that `expression` gives, unless it is OK.
#define RETURN_IF_ERROR(expression)                                     \
  do {                                                                  \
    if (absl::Status serin_status = (expression); !serin_status.ok()) { \
      return serin_status;                                              \
    }                                                                   \
  } while (false)

// Moves the value of an absl::StatusOr into `target`, or returns its error:
//   ASSIGN_OR_RETURN(const Id app, Id::Parse(IdKind::kApp, text));
#define ASSIGN_OR_RETURN(target, ...) \
  SERIN_ASSIGN_OR_RETURN(SERIN_CONCAT(serin_result_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is a declaration.
#define SERIN_ASSIGN_OR_RETURN(result, target, ...)    \
  auto result = (__VA_ARGS__);                         \
  if (!result.ok()) return std::move(result).status(); \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

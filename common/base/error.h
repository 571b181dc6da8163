#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

#include "common/base/reasons.h"

namespace serin {

// Attaches the name of a Reason (reasons.h), which programs branch on.
absl::Status WithReason(absl::Status status, absl::string_view reason);

// The name of the status's reason, or empty if it has none.
std::string ReasonOf(const absl::Status& status);

bool HasReason(const absl::Status& status, const Reason& reason);

// Attaches the name of a resource that the caller needs next.
absl::Status WithResource(absl::Status status, absl::string_view name);
// Empty if none is attached.
std::string ResourceIn(const absl::Status& status);

// An error whose message is `parts` joined. A message starts in lower case, names the cause and,
// where there is one, the next step. Users' text goes through Quote.
template <typename... Parts>
absl::Status Error(const Reason& reason, const Parts&... parts) {
  return WithReason(absl::Status(reason.code, absl::StrCat(parts...)), reason.name);
}

// `status` with "`context`: " before its message. Keeps the code, reason and resource.
absl::Status Prefixed(absl::string_view context, const absl::Status& status);

}  // namespace serin

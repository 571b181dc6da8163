#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"

// How Apollo's clients say what they have seen. A notification id is a revision.
namespace serin::config::apollo {

inline constexpr int64_t kNothingSeen = -1;

struct Cursor {
  // Spelled as the client did, without ".properties".
  Id ns;
  int64_t id = kNothingSeen;
};

// Reads the `notifications` of /notifications/v2. A namespace that is named twice keeps its lowest
// id. One that cannot exist is left out, so that it does not spoil the poll for the others.
absl::StatusOr<std::vector<Cursor>> ParseCursors(absl::string_view text);

// Reads the `namespace` and `notificationId` of /notifications. Either may be empty.
absl::StatusOr<Cursor> ParseCursor(absl::string_view ns, absl::string_view id);

// Reads the `messages` of /configs. As in Apollo, malformed text says nothing.
int64_t HighestIdInMessages(absl::string_view text);

}  // namespace serin::config::apollo

#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/model/id.h"
#include "config-service/core/delivery/long_poll.h"

// How Apollo's clients say what they have seen. A notification id is a revision.
namespace serin::config::apollo {

// Reads the `notifications` of /notifications/v2. A namespace that is named twice keeps its lowest
// id. One that cannot exist is left out, so that it does not spoil the poll for the others.
absl::StatusOr<std::vector<Cursor>> ParseCursors(absl::string_view text);

// Reads the `namespace` and `notificationId` of /notifications. Either may be empty.
absl::StatusOr<Cursor> ParseCursor(absl::string_view ns, absl::string_view id);

// A detail for the notification that corrects an id from another history. The client may fetch from
// a replica that is still in that history, to which no id of the new one looks like news.
std::pair<std::string, int64_t> CorrectionMark(absl::Time now);

// Reads the `messages` of /configs. As in Apollo, malformed text says nothing. For ten minutes, a
// CorrectionMark counts as higher than any revision, so that the replica checks the database.
int64_t HighestIdInMessages(absl::string_view text, absl::Time now);

// A fetch may bring more than its notification announced, so `messages` alone would let the next
// replica take the client back. The releaseKey, which clients send back, has the revision too.
struct ReleaseKey {
  // Any other text, such as a key from Apollo, is a view that nobody has, at revision 0.
  static ReleaseKey Parse(absl::string_view text);
  std::string str() const;

  std::string view_id;
  int64_t revision = 0;
};

}  // namespace serin::config::apollo

#include "config-service/core/replica/newcomer.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::config {
namespace {

// A mere restart of PostgreSQL must not leave replicas waiting for an admin service that is down.
constexpr absl::Duration kLongestDoubt = absl::Seconds(10);

}  // namespace

absl::Status CheckLacksNothing(db::Transaction& tx, const LogCursor& cursor) {
  if (cursor.stream() != changelog::Stream::kConfig) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto undecided,
                   changelog::ReadUndecided(tx, cursor.head().environment_id));
  const auto is_lacking = [&cursor](const auto& entry) {
    return !cursor.lost().contains(entry.first) || !cursor.seen().Includes(entry.second);
  };
  if (std::ranges::any_of(undecided, is_lacking)) {
    return Error(
        reasons::kRestorePending,
        "other replicas serve releases that the database has lost; see `serin restore status`");
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> ArrivedSinceTheLoss(db::Transaction& tx, const LogCursor& cursor,
                                         const std::string& epoch) {
  if (cursor.stream() != changelog::Stream::kConfig) return false;
  constexpr absl::string_view kSql = "SELECT FROM epochs_since_restore($1) epoch WHERE epoch = $2";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {cursor.head().environment_id, epoch}));
  return !rows.empty();
}

absl::Status CheckOthersWereAsked(db::Transaction& tx, const LogCursor& cursor,
                                  absl::Duration waited, bool was_kept_waiting) {
  if (cursor.stream() != changelog::Stream::kConfig) return absl::OkStatus();
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(tx, cursor.environment(), cursor.stream()));
  // What one has that was kept waiting may be the old state of an earlier restore.
  const bool remembers = !was_kept_waiting && !cursor.lost().empty();
  const bool is_in_doubt = head.checked_epoch != head.epoch && !remembers &&
                           (head.is_unchecked_copy() || waited < kLongestDoubt);
  if (!is_in_doubt) return absl::OkStatus();
  return Error(reasons::kRestorePending,
               "the database may have been restored, and the admin service has yet to ask the "
               "other replicas");
}

}  // namespace serin::config

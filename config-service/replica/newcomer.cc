#include "config-service/replica/newcomer.h"

#include <algorithm>

#include "absl/time/clock.h"

#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::config {
namespace {

// A mere restart of PostgreSQL must not leave replicas waiting for an admin service that is down.
constexpr absl::Duration kLongestDoubt = absl::Seconds(10);

}  // namespace

absl::Status CheckLacksNothing(db::Transaction& tx, const LogCursor& cursor) {
  if (cursor.stream() != changelog::Stream::kConfig) return absl::OkStatus();
  constexpr absl::string_view kSql =
      "SELECT entry_group, key, epoch, revision FROM restore_differences"
      " WHERE environment_id = $1 AND revision > 0";
  ASSIGN_OR_RETURN(const db::Rows lost, tx.Query(kSql, {cursor.head().environment_id}));
  const auto is_lacking = [&cursor](const db::Row& row) {
    const LogCursor::GroupAndKey key(row.Text("entry_group"), row.Text("key"));
    return !cursor.lost().contains(key) ||
           !cursor.seen().Includes(changelog::Version{row.Text("epoch"), row.Int("revision")});
  };
  if (std::ranges::any_of(lost, is_lacking)) {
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

absl::Status CheckMayServe(db::Transaction& tx, const LogCursor& cursor, absl::Time since) {
  if (cursor.stream() != changelog::Stream::kConfig) return absl::OkStatus();
  RETURN_IF_ERROR(CheckLacksNothing(tx, cursor));
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(tx, cursor.environment(), cursor.stream()));
  const bool is_in_doubt = head.checked_epoch != head.epoch && cursor.lost().empty() &&
                           (head.is_unchecked_copy() || absl::Now() < since + kLongestDoubt);
  if (!is_in_doubt) return absl::OkStatus();
  return Error(reasons::kRestorePending,
               "the database may have been restored, and the admin service has yet to ask the "
               "other replicas");
}

}  // namespace serin::config

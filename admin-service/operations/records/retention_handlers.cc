#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"

#include "admin-service/core/lookup.h"
#include "admin-service/operations/handlers.h"
#include "admin-service/operations/records/pruning.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"
#include "serin/v1/retention.pb.h"

namespace serin::admin {
namespace {

using RecordKind = v1::ExportOldRecordsRequest;

constexpr int kLeastDaysKept = 7;
constexpr size_t kRecordsPerBatch = 500;
constexpr size_t kBytesPerBatch = 4 * limits::kMiB;

// The time from which on nothing can be deleted.
absl::StatusOr<absl::Time> StartOfWhatIsKept(db::Transaction& tx, RecordKind::Kind kind) {
  if (kind != RecordKind::KIND_AUDIT_EVENTS && kind != RecordKind::KIND_RELEASES) {
    return Error(reasons::kInvalidField, "the kind must be audit events or releases");
  }
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  return now - absl::Hours(24 * kLeastDaysKept);
}

absl::StatusOr<v1::OldRecords> ExportOldRecords(Read& read,
                                                const v1::ExportOldRecordsRequest& request) {
  constexpr absl::string_view kOldEvents = R"sql(
    SELECT id, (SELECT count(*) FROM audit_events WHERE create_time < $1) AS total
    FROM audit_events WHERE create_time < $1 ORDER BY create_time, id LIMIT $2)sql";
  db::Transaction& tx = read.tx();
  ASSIGN_OR_RETURN(const absl::Time kept, StartOfWhatIsKept(tx, request.kind()));
  RETURN_IF_ERROR(JsonForAudit(request).status());
  const absl::Time end = rpc::FromProto(request.end_time());
  // The caller's clock may be a little ahead.
  if (!request.has_end_time() || end > kept + absl::Hours(1)) {
    return Error(reasons::kInvalidField, "only what is at least ", kLeastDaysKept,
                 " days old can be deleted");
  }
  const absl::Time before = std::min(end, kept);
  const bool of_releases = request.kind() == RecordKind::KIND_RELEASES;
  ASSIGN_OR_RETURN(const db::Rows rows, of_releases
                                            ? FindOldReleases(tx, before, kRecordsPerBatch)
                                            : tx.Query(kOldEvents, {before, kRecordsPerBatch}));
  v1::OldRecords records;
  for (size_t bytes = 0; const db::Row& row : rows) {
    if (bytes >= kBytesPerBatch) break;
    records.set_total(row.Int("total"));
    records.add_ids(row.Text("id"));
    if (of_releases) {
      ASSIGN_OR_RETURN(*records.add_releases(), ExportRelease(tx, row.Text("id")));
      bytes += records.releases().rbegin()->ByteSizeLong();
    } else {
      v1::GetAuditEventRequest get;
      get.set_id(row.Int("id"));
      ASSIGN_OR_RETURN(*records.add_audit_events(), GetAuditEvent(read, get));
      bytes += records.audit_events().rbegin()->ByteSizeLong();
    }
  }
  return records;
}

absl::Status CheckRecordIds(const v1::DeleteOldRecordsRequest& request) {
  const auto is_fit = [&request](const std::string& id) {
    if (int64_t number = 0; request.kind() == RecordKind::KIND_AUDIT_EVENTS)
      return absl::SimpleAtoi(id, &number);
    const std::string digits = absl::StrReplaceAll(id, {{"-", ""}});
    return digits.size() == 32 && std::ranges::all_of(digits, absl::ascii_isxdigit);
  };
  if (!std::ranges::all_of(request.ids(), is_fit))
    return Error(reasons::kInvalidField, "the ids must be from an export of this kind");
  return limits::CheckCount("records in one deletion", request.ids_size(), kRecordsPerBatch);
}

absl::StatusOr<int64_t> DeleteOldEvents(db::Transaction& tx, absl::Time before,
                                        const std::vector<std::string>& ids) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query("DELETE FROM audit_events WHERE create_time < $1 "
                                                 "AND id = ANY($2::bigint[]) RETURNING true",
                                                 {before, ids}));
  return std::ssize(rows);
}

v1::Deleted NoteDeleted(Write& write, int64_t count, absl::string_view what) {
  write.set_clearance({.reason = absl::StrCat("deleted ", count, " ", what)});
  v1::Deleted deleted;
  deleted.set_count(static_cast<int32_t>(count));
  return deleted;
}

absl::StatusOr<v1::Deleted> DeleteOldRecords(Write& write,
                                             const v1::DeleteOldRecordsRequest& request) {
  ASSIGN_OR_RETURN(const absl::Time kept, StartOfWhatIsKept(write.tx(), request.kind()));
  RETURN_IF_ERROR(CheckRecordIds(request));
  const std::vector<std::string> ids(request.ids().begin(), request.ids().end());
  const bool of_releases = request.kind() == RecordKind::KIND_RELEASES;
  ASSIGN_OR_RETURN(const int64_t count,
                   (of_releases ? DeleteOldReleases : DeleteOldEvents)(write.tx(), kept, ids));
  return NoteDeleted(write, count, of_releases ? "releases" : "audit events");
}

absl::StatusOr<v1::Deleted> DeleteUnusedValues(Write& write,
                                               const v1::DeleteUnusedValuesRequest& /*request*/) {
  ASSIGN_OR_RETURN(const int64_t count, SweepValues(write.tx()));
  return NoteDeleted(write, count, "unused values");
}

}  // namespace

void AddRetentionHandlers(Router& router) {
  router.AddAll(ExportOldRecords, DeleteOldRecords, DeleteUnusedValues);
}

}  // namespace serin::admin

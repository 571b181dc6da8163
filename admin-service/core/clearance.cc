#include "admin-service/core/clearance.h"

#include "absl/strings/str_cat.h"

#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::admin {
namespace {

std::vector<std::string> EnvironmentKeysOf(const std::vector<ResourceName>& targets) {
  return ToVector(targets, [](const ResourceName& target) { return target.env.key(); });
}

// The environment of `targets` that requires the most approvals. No row if none requires any.
absl::StatusOr<db::Rows> StrictestEnvironment(db::Transaction& tx,
                                              const std::vector<ResourceName>& targets) {
  constexpr absl::string_view kSql = R"sql(
    SELECT name, required_approvals FROM environments
    WHERE name_key = ANY((SELECT $1::text[])::text[]) AND required_approvals > 0 ORDER BY 2 DESC LIMIT 1)sql";
  return tx.Query(kSql, {EnvironmentKeysOf(targets)});
}

}  // namespace

absl::Status CheckClearance(db::Transaction& tx, const std::vector<Effect>& effects,
                            Clearance::Kind clearance) {
  if (effects.empty() || clearance == Clearance::Kind::kUnderWay ||
      clearance == Clearance::Kind::kEmergency) {
    return absl::OkStatus();
  }
  const std::vector<ResourceName> targets = ToVector(effects, &Effect::target);
  std::string advice;
  for (const Effect& effect : effects) {
    if (!effect.advice.empty()) absl::StrAppend(&advice, "; ", effect.advice);
  }
  if (clearance == Clearance::Kind::kNone) {
    ASSIGN_OR_RETURN(const db::Rows strictest, StrictestEnvironment(tx, targets));
    if (!strictest.empty()) {
      const int64_t count = strictest.front().Int("required_approvals");
      return Error(reasons::kApprovalRequired, "in ", strictest.front().Text("name"),
                   " this takes a change request with ", count,
                   count == 1 ? " approval" : " approvals", advice);
    }
  }
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  const absl::Status status = CheckNotFrozen(tx, targets, now);
  return HasReason(status, reasons::kFrozen) ? Error(reasons::kFrozen, status.message(), advice)
                                             : status;
}

absl::StatusOr<bool> IsInUndoWindow(db::Transaction& tx, const Id& env, absl::Time time) {
  constexpr absl::string_view kSql = R"sql(
    SELECT true FROM environments
    WHERE name_key = $1 AND $2 > now() - undo_window_seconds * interval '1 second')sql";
  return ReturnsAnyRow(tx, kSql, {env.key(), time});
}

absl::StatusOr<int> RequiredApprovals(db::Transaction& tx,
                                      const std::vector<ResourceName>& targets) {
  ASSIGN_OR_RETURN(const db::Rows strictest, StrictestEnvironment(tx, targets));
  return strictest.empty() ? 0 : static_cast<int>(strictest.front().Int("required_approvals"));
}

absl::Status CheckNotFrozen(db::Transaction& tx, const std::vector<ResourceName>& targets,
                            absl::Time time) {
  constexpr absl::string_view kSql = R"sql(
    SELECT e.name, f.end_time, f.reason FROM freezes f JOIN environments e ON e.id = f.environment_id
    WHERE e.name_key = ANY((SELECT $1::text[])::text[]) AND f.start_time <= $2 AND f.end_time > $2
    ORDER BY f.end_time DESC LIMIT 1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {EnvironmentKeysOf(targets), time}));
  if (rows.empty()) return absl::OkStatus();
  const db::Row& freeze = rows.front();
  return Error(reasons::kFrozen, freeze.Text("name"), " is frozen until ",
               TimeInWords(freeze.Time("end_time")), ": ", Quote(freeze.Text("reason")));
}

}  // namespace serin::admin

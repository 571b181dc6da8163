#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "admin-service/core/conventions.h"
#include "common/base/macros.h"
#include "common/db/transaction.h"

namespace serin::admin {

// The first row that `sql` returns, or NOT_FOUND for `name`.
inline absl::StatusOr<db::Row> FindRow(db::Transaction& tx, const ResourceName& name,
                                       absl::string_view sql,
                                       const std::vector<db::Param>& params) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  if (rows.empty()) return NotFound(name);
  return rows.front();
}

// The row that an INSERT ... ON CONFLICT DO NOTHING returns, or ALREADY_EXISTS for `name`.
inline absl::StatusOr<db::Row> InsertRow(db::Transaction& tx, const ResourceName& name,
                                         absl::string_view sql,
                                         const std::vector<db::Param>& params) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  if (rows.empty()) return AlreadyExists(name);
  return rows.front();
}

// Turns NOT_FOUND into an unset value.
template <typename Found>
absl::StatusOr<std::optional<Found>> IfAny(absl::StatusOr<Found> found) {
  if (absl::IsNotFound(found.status())) return std::nullopt;
  RETURN_IF_ERROR(found.status());
  return *std::move(found);
}

// Whether `sql` returns any row.
inline absl::StatusOr<bool> ReturnsAnyRow(db::Transaction& tx, absl::string_view sql,
                                          const std::vector<db::Param>& params) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  return !rows.empty();
}

// What `item_in` makes of each row that `sql` returns.
template <typename Item>
absl::StatusOr<std::vector<Item>> QueryEach(
    db::Transaction& tx, absl::string_view sql, const std::vector<db::Param>& params,
    absl::FunctionRef<absl::StatusOr<Item>(const db::Row&)> item_in) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  std::vector<Item> items;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(items.emplace_back(), item_in(row));
  }
  return items;
}

// The text in `column` of each row that `sql` returns.
inline absl::StatusOr<std::vector<std::string>> QueryColumn(db::Transaction& tx, const char* column,
                                                            absl::string_view sql,
                                                            const std::vector<db::Param>& params) {
  return QueryEach<std::string>(tx, sql, params,
                                [column](const db::Row& row) { return row.Text(column); });
}

// The number in `column` of the first row that `sql` returns, or 0 if it returns none.
inline absl::StatusOr<int64_t> QueryInt(db::Transaction& tx, const char* column,
                                        absl::string_view sql,
                                        const std::vector<db::Param>& params) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  return rows.empty() ? 0 : rows.front().Int(column);
}

// The database's time, which is the one clock that all replicas share.
inline absl::StatusOr<absl::Time> DatabaseTime(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query("SELECT clock_timestamp() AS now", {}));
  return rows.at(0).Time("now");
}

}  // namespace serin::admin

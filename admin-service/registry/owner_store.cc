#include "admin-service/registry/owner_store.h"

#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<std::optional<std::string>> FindOtherOwner(db::Transaction& tx,
                                                          int64_t environment_id,
                                                          const AdminReplica& self) {
  constexpr absl::string_view kSql = R"sql(
    SELECT address FROM registry_owners
    WHERE environment_id = $1 AND holder <> $2 AND expire_time > now())sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, self.id}));
  return rows.empty() ? std::nullopt : std::optional(rows.front().Text("address"));
}

absl::StatusOr<std::optional<int64_t>> TakeOwnership(const LockedRegistry& registry,
                                                     const AdminReplica& self) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO registry_owners AS o (environment_id, holder, address, expire_time)
    VALUES ($1, $2, $3, clock_timestamp() + interval '3 seconds')
    ON CONFLICT (environment_id) DO UPDATE SET
      holder = $2, address = $3, expire_time = excluded.expire_time, fence = o.fence + 1
    WHERE o.holder = $2 OR o.expire_time <= clock_timestamp()
    RETURNING fence)sql";
  ASSIGN_OR_RETURN(const db::Rows rows,
                   registry.tx.Query(kSql, {registry.environment_id, self.id, self.address}));
  return rows.empty() ? std::nullopt : std::optional(rows.front().Int("fence"));
}

absl::Status GiveUpOwnership(db::Transaction& tx, const AdminReplica& self) {
  return tx.Execute("UPDATE registry_owners SET expire_time = now() WHERE holder = $1", {self.id});
}

}  // namespace serin::admin

#include "common/db/pool.h"

#include <algorithm>
#include <exception>
#include <map>
#include <typeinfo>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/in_transaction.h"
#include "common/base/macros.h"

namespace serin::db {
namespace {

constexpr int kMostRepeats = 4;
constexpr absl::Duration kFirstLockWait = absl::Seconds(1);
constexpr absl::Duration kLongestLockWait = absl::Seconds(8);

absl::Status WithoutExceptions(absl::FunctionRef<absl::Status()> work) {
  try {
    return work();
  } catch (const std::exception& error) {
    // Its message may quote a value.
    return absl::InternalError(absl::StrCat("an exception of the type ", typeid(error).name()));
  }
}

absl::Status AllBusy() {
  return Error(reasons::kDatabaseUnavailable, "every connection to PostgreSQL is busy");
}

}  // namespace

// The transaction that work sees, through all its attempts.
class Pool::Run final : public Transaction {
 public:
  absl::StatusOr<Rows> Query(absl::string_view sql, const std::vector<Param>& params) override {
    absl::StatusOr<Rows> rows = current->Query(sql, params);
    met_lock = met_lock || IsLockTimeout(rows.status());
    return rows;
  }

  absl::Status ExecuteScript(absl::string_view sql) override {
    absl::Status status = current->ExecuteScript(sql);
    met_lock = met_lock || IsLockTimeout(status);
    return status;
  }

  absl::Status RestartAfter(std::function<void()> meanwhile) override {
    before_restart = std::move(meanwhile);
    return Error(reasons::kDatabaseConflict, "the transaction has to wait");
  }

  std::any& Memo(const std::string& key) override { return memos[key]; }
  absl::Duration delay() const override { return was_held_up ? begun - asked : absl::Duration(); }

  const absl::Time asked = absl::Now();
  absl::Time begun;
  bool was_held_up = false;
  // How long it may wait for a lock. Zero until the usual time has proved too short.
  absl::Duration lock_wait;
  bool needs_fresh_connection = false;
  std::map<std::string, std::any> memos;

  // Of the latest attempt.
  Transaction* current = nullptr;
  bool reused_connection = false;
  bool met_lock = false;
  std::function<void()> before_restart;
};

Pool::Pool(Database& database, Options options)
    : database_(database),
      urgent_(options.urgent),
      slots_(options.size, options.share == 0 ? options.size : options.share),
      lock_waits_(std::max<size_t>(options.size / (options.urgent ? 2 : 4), 1), /*share=*/1) {}

absl::Status Pool::Transact(Access access, absl::Time deadline, Work work,
                            const std::string& tenant) {
  // With few connections, nested transactions could wait for each other.
  if (InTransaction::Now()) return absl::InternalError("a transaction was begun inside another");
  Run run;
  for (int repeats = 0;; run.was_held_up = true) {
    absl::Status status = Attempt(run, access, deadline, work, tenant);
    if (status.ok()) return status;
    run.needs_fresh_connection =
        run.reused_connection && HasReason(status, reasons::kDatabaseUnavailable);
    // The commit takes a lock too, for its notifications.
    if (run.met_lock || IsLockTimeout(status)) {
      run.lock_wait = std::clamp(run.lock_wait * 2, kFirstLockWait, kLongestLockWait);
      status = Error(reasons::kDatabaseUnavailable, "another transaction holds what this needs");
    } else if (run.before_restart) {
      RETURN_IF_ERROR(WithoutExceptions([&run] { return run.before_restart(), absl::OkStatus(); }));
    } else if (++repeats > kMostRepeats ||
               !(run.needs_fresh_connection || HasReason(status, reasons::kDatabaseConflict))) {
      return status;
    }
    if (absl::Now() >= deadline) return status;
  }
}

absl::Status Pool::Attempt(Run& run, Access access, absl::Time deadline, Work work,
                           const std::string& tenant) {
  run.reused_connection = run.met_lock = false;
  run.before_restart = nullptr;
  const bool waits_for_lock = run.lock_wait != absl::ZeroDuration();
  auto lock_wait_permit = waits_for_lock ? lock_waits_.Acquire(tenant, 1, deadline) : nullptr;
  if (waits_for_lock && lock_wait_permit == nullptr) return AllBusy();
  if (!waits_for_lock && urgent_ && access == Access::kWrite)
    lock_wait_permit = lock_waits_.TryAcquire(tenant, 1);
  auto slot = slots_.TryAcquire(tenant, 1);
  if (slot == nullptr) {
    run.was_held_up = true;
    slot = slots_.Acquire(tenant, 1, deadline);
  }
  if (slot == nullptr) return AllBusy();

  ASSIGN_OR_RETURN(const Database::Lease lease,
                   database_.Take({urgent_, run.needs_fresh_connection, deadline}));
  run.reused_connection = lease.reused();
  run.begun = absl::Now();
  return (*lease).Transact(access, deadline, [&](Transaction& tx) -> absl::Status {
    run.current = &tx;
    if (lock_wait_permit != nullptr) {
      RETURN_IF_ERROR(tx.ExecuteScript(
          absl::StrCat("SET LOCAL lock_timeout = ",
                       absl::ToInt64Milliseconds(std::max(run.lock_wait, kFirstLockWait)))));
    }
    return WithoutExceptions([&] { return work(run); });
  });
}

absl::Status Pool::WithSession(absl::Time deadline,
                               absl::FunctionRef<absl::Status(Connection&)> work) {
  const auto slot = slots_.Acquire("", 1, deadline);
  if (slot == nullptr) return AllBusy();
  ASSIGN_OR_RETURN(Database::Lease lease,
                   database_.Take({.urgent = urgent_, .deadline = deadline}));
  absl::Status status = WithoutExceptions([&] { return work(*lease); });
  if (!status.ok()) lease.Discard();
  return status;
}

}  // namespace serin::db

#pragma once

#include <any>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/db/param.h"
#include "common/db/rows.h"

namespace serin::db {

enum class Access : uint8_t {
  // Read-only. Every statement sees the database as the first did.
  kSnapshot,
  // Each statement sees what was committed before it; lock a row to keep it still.
  kWrite,
};

// An open transaction, as the work that runs in it sees it. For one thread.
class Transaction {
 public:
  virtual ~Transaction() = default;

  // `sql` is prepared once per connection, so it must be one of a fixed set of texts: anything that
  // varies goes in `params`.
  virtual absl::StatusOr<Rows> Query(absl::string_view sql, const std::vector<Param>& params) = 0;

  absl::Status Execute(absl::string_view sql, const std::vector<Param>& params) {
    return Query(sql, params).status();
  }

  // Runs several statements that have no parameters.
  virtual absl::Status ExecuteScript(absl::string_view sql) = 0;

  // Returns an error that the work must return in turn. The transaction then rolls back,
  // `meanwhile` runs with no connection and no lock, and the work runs again. Only a Pool supports
  // this.
  virtual absl::Status RestartAfter(std::function<void()> meanwhile) = 0;
  // A value that survives from one run of the work to the next.
  virtual std::any& Memo(const std::string& key) = 0;
  // How long the work had waited when this run began. Zero if it neither queued nor restarted.
  virtual absl::Duration delay() const = 0;

  // The answer of `call`, which may wait for an outside service. The first use of each `key`
  // restarts the transaction and makes the call in between, so `call` must own what it uses.
  template <typename Answer>
  absl::StatusOr<const Answer*> CallOutside(const std::string& key, std::function<Answer()> call) {
    std::any& memo = Memo(key);
    if (memo.has_value()) return std::any_cast<Answer>(&memo);
    return RestartAfter([&memo, call = std::move(call)] { memo = call(); });
  }
};

// The transaction commits if this returns OK.
using Work = absl::FunctionRef<absl::Status(Transaction&)>;

}  // namespace serin::db

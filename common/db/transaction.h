#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/db/param.h"
#include "common/db/rows.h"

namespace serin::db {

enum class Access : uint8_t {
  // Read-only. Every statement sees the database as the first did.
  kSnapshot,
  // Each statement sees what was committed before it; lock a row to keep it still.
  kWrite,
};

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
};

// The transaction commits if this returns OK.
using Work = absl::FunctionRef<absl::Status(Transaction&)>;

}  // namespace serin::db

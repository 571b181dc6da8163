#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/model/api/methods.h"

namespace serin::admin {

// The paging fields of a List request. A token is a cursor, with a checksum that ties it to its
// query. It is no secret and grants nothing.
class PageRequest {
 public:
  explicit PageRequest(const rpc::Message& request);

  absl::StatusOr<int> Size() const;
  // Where the last page ended. Empty for the first.
  absl::StatusOr<std::string> Cursor() const;
  std::string TokenFor(const std::string& cursor) const;

 private:
  int size_;
  std::string token_;
  std::string query_;
};

// Offers `add` the rows of the page that a List request asks for, and returns the next page's
// token. `add` returns false for a row that it leaves out, which then does not count. A page
// of large rows ends early, so that its reply fits in a message.
//
// `sql` selects a column `cursor` and is ordered by it. $1 is the cursor to start after, empty at
// first; $2 is the LIMIT; `params` are $3 and on. `at_once` is the most rows to hold in memory.
absl::StatusOr<std::string> ListPage(db::Transaction& tx, const rpc::Message& request,
                                     absl::string_view sql, std::vector<db::Param> params,
                                     absl::FunctionRef<bool(const db::Row&)> add,
                                     size_t at_once = 1001);

}  // namespace serin::admin

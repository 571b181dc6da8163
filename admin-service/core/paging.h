#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "common/base/macros.h"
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

// More than the longest page, so that one query can fill it.
inline constexpr size_t kRowsAtOnce = 1001;

// Puts an item on a page and returns true, or returns false to leave it out, so that it takes no
// room. An error fails the whole list.
template <typename... Item>
using AddToPage = absl::FunctionRef<absl::StatusOr<bool>(Item...)>;

// Offers `add` the rows of the page that a List request asks for, and returns the next page's
// token. A page of large rows ends early, so that its reply fits in a message.
//
// `sql` selects a column `cursor` and is ordered by it. $1 is the cursor to start after, empty at
// first; $2 is the LIMIT; `params` are $3 and on. `at_once` is the most rows to hold in memory.
// `is_enough` ends the page early, for rows that take long to judge.
absl::StatusOr<std::string> ListPage(db::Transaction& tx, const rpc::Message& request,
                                     absl::string_view sql, std::vector<db::Param> params,
                                     AddToPage<const db::Row&> add, size_t at_once = kRowsAtOnce,
                                     const std::function<bool()>& is_enough = nullptr);

// ListPage for a list that leaves no row out. Returns the reply, whose field `items` has what
// `item_in` makes of each row. `item_in` may return a StatusOr.
//
//   ListEveryRow(tx, request, kSql, {}, &v1::ListWebhooksResponse::mutable_webhooks, WebhookIn)
template <typename Page, typename Item, typename ItemIn>
absl::StatusOr<Page> ListEveryRow(db::Transaction& tx, const rpc::Message& request,
                                  absl::string_view sql, std::vector<db::Param> params,
                                  google::protobuf::RepeatedPtrField<Item>* (Page::*items)(),
                                  const ItemIn& item_in, size_t at_once = kRowsAtOnce) {
  Page page;
  const auto add = [&](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(*(page.*items)()->Add(), absl::StatusOr<Item>(item_in(row)));
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(tx, request, sql, std::move(params), add, at_once));
  return page;
}

}  // namespace serin::admin

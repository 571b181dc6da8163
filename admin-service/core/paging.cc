#include "admin-service/core/paging.h"

#include <algorithm>
#include <memory>

#include "absl/strings/escaping.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

constexpr int kDefaultPageSize = 100;
constexpr int kLargestPageSize = 1000;
constexpr size_t kFullPageBytes = size_t{4} << 20;
constexpr size_t kChecksumBytes = 8;

}  // namespace

PageRequest::PageRequest(const rpc::Message& request) {
  const auto& reflection = *request.GetReflection();
  const auto* size = request.GetDescriptor()->FindFieldByName("page_size");
  const auto* token = request.GetDescriptor()->FindFieldByName("page_token");
  size_ = reflection.GetInt32(request, size);
  token_ = reflection.GetString(request, token);

  const std::unique_ptr<rpc::Message> query(request.New());
  query->CopyFrom(request);
  reflection.ClearField(query.get(), size);
  reflection.ClearField(query.get(), token);
  query_ = request.GetTypeName() + query->SerializeAsString();
}

absl::StatusOr<int> PageRequest::Size() const {
  if (size_ < 0) return Error(reasons::kInvalidField, "page_size cannot be negative");
  return size_ == 0 ? kDefaultPageSize : std::min(size_, kLargestPageSize);
}

absl::StatusOr<std::string> PageRequest::Cursor() const {
  if (token_.empty()) return "";
  if (std::string decoded;
      absl::WebSafeBase64Unescape(token_, &decoded) && decoded.size() > kChecksumBytes) {
    std::string cursor = decoded.substr(kChecksumBytes);
    if (TokenFor(cursor) == token_) return cursor;
  }
  return Error(reasons::kInvalidField,
               "page_token is not from this query; send it with the same other fields");
}

std::string PageRequest::TokenFor(const std::string& cursor) const {
  return absl::WebSafeBase64Escape(crypto::Sha256(query_ + cursor).substr(0, kChecksumBytes) +
                                   cursor);
}

absl::StatusOr<std::string> ListPage(db::Transaction& tx, const rpc::Message& request,
                                     absl::string_view sql, std::vector<db::Param> params,
                                     AddToPage<const db::Row&> add, size_t at_once,
                                     const std::function<bool()>& is_enough) {
  const PageRequest page(request);
  ASSIGN_OR_RETURN(int room, page.Size());
  ASSIGN_OR_RETURN(std::string cursor, page.Cursor());
  // One more than fits, to learn whether there is a next page.
  size_t batch = std::min<size_t>(room + 1, at_once);
  size_t bytes = 0;
  params.insert(params.begin(), {cursor, batch});
  while (true) {
    ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
    for (const db::Row& row : rows) {
      // The cursor here is that of a row that was shown, so a token reveals no hidden name.
      if (room == 0 || bytes > kFullPageBytes || (is_enough && is_enough()))
        return page.TokenFor(cursor);
      ASSIGN_OR_RETURN(const bool is_added, add(row));
      if (is_added) {
        --room;
        bytes += row.bytes();
      }
      cursor = row.Text("cursor");
    }
    if (rows.size() < batch) return "";
    batch = at_once;
    params[0] = cursor;
    params[1] = batch;
  }
}

}  // namespace serin::admin

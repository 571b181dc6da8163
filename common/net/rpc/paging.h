#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/repeated_ptr_field.h"

#include "common/base/macros.h"

namespace serin::rpc {

// Follows the pages of a list to its end, or until it has `limit` items:
//   ListAll(portal, v1::ListAppsRequest(), &v1::ListAppsResponse::apps)
template <typename Caller, typename Request, typename Response, typename Item>
absl::StatusOr<std::vector<Item>> ListAll(
    const Caller& caller, Request request,
    const google::protobuf::RepeatedPtrField<Item>& (Response::*items)() const,
    size_t limit = std::numeric_limits<size_t>::max()) {
  constexpr size_t kLargestPage = 1000;
  request.set_page_size(static_cast<int>(std::min(limit, kLargestPage)));
  std::vector<Item> all;
  do {
    ASSIGN_OR_RETURN(const Response page, caller.template Call<Response>(request));
    all.insert(all.end(), (page.*items)().begin(), (page.*items)().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty() && all.size() < limit);
  all.resize(std::min(all.size(), limit));
  return all;
}

}  // namespace serin::rpc

// The keys of a draft.

#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "portal-service/apollo/objects.h"
#include "portal-service/apollo/routes.h"

namespace serin::portal {
namespace {

constexpr size_t kCommentLength = 256;
constexpr int64_t kUsualPageSize = 50;

// As MySQL does for Apollo, this ignores letter case if no key is exactly `key`.
absl::StatusOr<v1::Item> FindItem(const Exchange& exchange, const ResourceName& resource,
                                  const std::string& key) {
  ASSIGN_OR_RETURN(const std::vector<v1::Item> items, ItemsOf(exchange, resource));
  auto found = std::ranges::find(items, key, &v1::Item::key);
  if (found == items.end()) {
    found = std::ranges::find_if(
        items, [&key](const v1::Item& item) { return absl::EqualsIgnoreCase(item.key(), key); });
  }
  if (found == items.end())
    return Error(reasons::kKeyNotFound, resource.target(), " has no key ", Quote(key));
  return *found;
}

absl::StatusOr<std::string> KeyInPath(const Exchange& exchange) {
  if (exchange.InPath("key")) return exchange.Path("key");
  std::string key;
  const std::string& encoded = exchange.Path("encoded");
  if ((absl::Base64Unescape(encoded, &key) || absl::WebSafeBase64Unescape(encoded, &key)) &&
      !key.empty())
    return key;
  return Error(reasons::kInvalidField, "the key ", Quote(encoded), " is not Base64");
}

// As Java counts it. A character of four bytes takes two units.
absl::Status CheckUnits(absl::string_view what, absl::string_view text, size_t limit) {
  size_t units = 0;
  for (const unsigned char byte : text)
    units += static_cast<size_t>((byte & 0xC0) != 0x80) + static_cast<size_t>(byte >= 0xF0);
  if (units <= limit) return absl::OkStatus();
  return Error(reasons::kLimitExceeded, what, " has ", units, " characters, but the limit is ",
               limit);
}

absl::StatusOr<v1::Edit::Set> SetIn(const Exchange& exchange, apollo::ObjectReader& body) {
  v1::Edit::Set set;
  set.set_key(body.Required("key"));
  set.set_value(body.Text("value"));
  set.set_comment(body.Text("comment"));
  std::erase(*set.mutable_comment(), '\r');
  const int type = body.Number("type");
  RETURN_IF_ERROR(body.status());
  if (!body.Has("value"))
    return Error(reasons::kInvalidField, "value is required, though it may be empty");
  if (!v1::ValueType_IsValid(type))
    return Error(reasons::kInvalidField, "type must be from 0 to ", v1::ValueType_MAX);
  set.set_type(static_cast<v1::ValueType>(type));
  RETURN_IF_ERROR(CheckUnits("the key", set.key(), exchange.limits().key_length));
  RETURN_IF_ERROR(CheckUnits("the value", set.value(), exchange.limits().value_length));
  RETURN_IF_ERROR(CheckUnits("the comment", set.comment(), kCommentLength));
  return set;
}

absl::Status SendSet(const Exchange& exchange, const ResourceName& resource, v1::Edit::Set set) {
  RETURN_IF_ERROR(CheckIsItem(resource, set.key()));
  v1::EditDraftRequest request;
  request.set_name(resource.str());
  *request.add_edits()->mutable_set() = std::move(set);
  return exchange.Do(request);
}

absl::StatusOr<Json> ListItems(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const int64_t page, exchange.Number("page"));
  ASSIGN_OR_RETURN(const int64_t size, exchange.Number("size", kUsualPageSize));
  if (size == 0) return Error(reasons::kInvalidField, "size must be at least 1");
  ASSIGN_OR_RETURN(const std::vector<v1::Item> items, ItemsOf(exchange, resource));
  Json content = Json::array();
  for (int64_t i = 0; i < std::ssize(items); ++i) {
    if (i / size == page) content.push_back(ItemObject(items[i]));
  }
  return Json{
      {"page", page}, {"size", size}, {"total", items.size()}, {"content", std::move(content)}};
}

absl::StatusOr<Json> GetItem(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const std::string key, KeyInPath(exchange));
  ASSIGN_OR_RETURN(const v1::Item item, FindItem(exchange, resource, key));
  return ItemObject(item);
}

absl::StatusOr<Json> CreateItem(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  const std::string creator = body.Required("dataChangeCreatedBy");
  ASSIGN_OR_RETURN(v1::Edit::Set set, SetIn(exchange, body));
  RETURN_IF_ERROR(exchange.ActFor(creator));
  const absl::StatusOr<v1::Item> namesake = FindItem(exchange, resource, set.key());
  if (namesake.ok()) {
    set.set_key(namesake->key());
  } else if (!HasReason(namesake.status(), reasons::kKeyNotFound)) {
    return namesake.status();
  }
  set.set_must_be_new(true);
  RETURN_IF_ERROR(SendSet(exchange, resource, set));
  ASSIGN_OR_RETURN(const v1::Item item, FindItem(exchange, resource, set.key()));
  return ItemObject(item);
}

absl::StatusOr<Json> UpdateItem(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const std::string key, KeyInPath(exchange));
  ASSIGN_OR_RETURN(const bool may_create, exchange.Flag("createIfNotExists"));
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  const std::string updater = body.Required("dataChangeLastModifiedBy");
  const std::string creator = may_create ? body.Required("dataChangeCreatedBy") : "";
  ASSIGN_OR_RETURN(v1::Edit::Set set, SetIn(exchange, body));
  if (set.key() != key) return Error(reasons::kInvalidField, "key must be the path's");
  RETURN_IF_ERROR(exchange.ActFor(updater));
  const absl::StatusOr<v1::Item> item = FindItem(exchange, resource, key);
  if (item.ok()) {
    set.set_key(item->key());
  } else if (may_create && HasReason(item.status(), reasons::kKeyNotFound)) {
    RETURN_IF_ERROR(exchange.ActFor(creator));
  } else {
    return item.status();
  }
  RETURN_IF_ERROR(SendSet(exchange, resource, std::move(set)));
  return Json();
}

absl::StatusOr<Json> DeleteItem(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(const std::string key, KeyInPath(exchange));
  RETURN_IF_ERROR(exchange.ActForOperator());
  ASSIGN_OR_RETURN(const v1::Item item, FindItem(exchange, resource, key));
  v1::EditDraftRequest request;
  request.set_name(resource.str());
  if (resource.branch.empty()) {
    request.add_edits()->set_unset(item.key());
  } else {
    request.add_edits()->set_inherit(item.key());
  }
  RETURN_IF_ERROR(exchange.Do(request));
  return Json();
}

}  // namespace

std::vector<Route> ItemRoutes() {
  return {{"GET", "N/items", ListItems},
          {"POST", "N/items", CreateItem},
          {"GET", "N/items/{key}", GetItem},
          {"PUT", "N/items/{key}", UpdateItem},
          {"DELETE", "N/items/{key}", DeleteItem},
          {"GET", "N/encodedItems/{encoded}", GetItem},
          {"PUT", "N/encodedItems/{encoded}", UpdateItem},
          {"DELETE", "N/encodedItems/{encoded}", DeleteItem}};
}

}  // namespace serin::portal

#include "portal-service/apollo/objects.h"

#include "absl/strings/strip.h"

#include "common/apollo/items.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/api/time.h"
#include "common/model/format.h"

namespace serin::portal {
namespace {

void AddAuditStamp(Json& object, const std::string& prefix, const AuditStamp& stamp) {
  if (!stamp.user.empty())
    object[prefix + "By"] = std::string(absl::StripPrefix(stamp.user, "users/"));
  if (stamp.time.seconds() == 0) return;
  object[prefix + "Time"] =
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3S%z", rpc::FromProto(stamp.time), absl::UTCTimeZone());
}

}  // namespace

Json WithAudit(Json object, const AuditStamp& creation, const AuditStamp& last_change) {
  AddAuditStamp(object, "dataChangeCreated", creation);
  AddAuditStamp(object, "dataChangeLastModified", last_change);
  return object;
}

Json WithAudit(Json object, const AuditStamp& creation) {
  return WithAudit(std::move(object), creation, creation);
}

Json ResourceObject(const ResourceName& resource) {
  return {{"appId", resource.app.str()},
          {"clusterName", (resource.branch.empty() ? resource.cluster : resource.branch).str()},
          {"namespaceName", resource.ns.str()}};
}

absl::StatusOr<std::vector<v1::Item>> ItemsOf(const Exchange& exchange,
                                              const ResourceName& resource) {
  v1::GetDraftRequest request;
  request.set_name(resource.str());
  request.set_show_authors(true);
  ASSIGN_OR_RETURN(const auto draft, exchange.Call<v1::Draft>(request));
  return apollo::Unfold(draft);
}

Json ItemObject(const v1::Item& item) {
  return WithAudit({{"key", item.key()},
                    {"type", static_cast<int>(item.type())},
                    {"value", item.value()},
                    {"comment", item.comment()}},
                   {item.creator(), item.create_time()}, {item.updater(), item.update_time()});
}

std::string FormatWord(const Id& ns) {
  return FormatOf(ns.str()) == Format::kProperties ? "properties"
                                                   : ns.key().substr(ns.key().rfind('.') + 1);
}

absl::Status CheckIsItem(const ResourceName& resource, const std::string& key) {
  if (!HasPaths(FormatOf(resource.ns.str())) || key == kContentKey) return absl::OkStatus();
  return Error(reasons::kInvalidField, resource.ns.str(), " is one item, ", Quote(kContentKey),
               ", and has no item ", Quote(key));
}

}  // namespace serin::portal

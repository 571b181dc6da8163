#include "portal-service/apollo/objects.h"

#include "absl/strings/strip.h"

#include "common/model/api/time.h"
#include "common/model/format.h"

namespace serin::portal {
namespace {

void AddDeed(Json& object, const std::string& prefix, const Deed& deed) {
  if (!deed.user.empty())
    object[prefix + "By"] = std::string(absl::StripPrefix(deed.user, "users/"));
  if (deed.time.seconds() == 0) return;
  object[prefix + "Time"] =
      absl::FormatTime("%Y-%m-%dT%H:%M:%E3S%z", rpc::FromProto(deed.time), absl::UTCTimeZone());
}

}  // namespace

Json WithAudit(Json object, const Deed& creation, const Deed& last_change) {
  AddDeed(object, "dataChangeCreated", creation);
  AddDeed(object, "dataChangeLastModified", last_change);
  return object;
}

Json WithAudit(Json object, const Deed& creation) {
  return WithAudit(std::move(object), creation, creation);
}

Json PlaceObject(const ResourceName& place) {
  return {{"appId", place.app.str()},
          {"clusterName", (place.branch.empty() ? place.cluster : place.branch).str()},
          {"namespaceName", place.ns.str()}};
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

}  // namespace serin::portal

#include "client/migrate/open_apps.h"

#include "common/base/macros.h"
#include "common/model/resource_name.h"
#include "serin/v1/keys.pb.h"

namespace serin::cli {

absl::StatusOr<std::set<std::string>> ListOpenApps(const Portal& portal, const Id& env) {
  v1::ListAppAccessRequest request;
  request.set_parent(ResourceName{.env = env}.str());
  request.set_open_only(true);
  ASSIGN_OR_RETURN(const auto apps, portal.List(request, &v1::ListAppAccessResponse::apps));
  std::set<std::string> ids;
  for (const v1::AppAccess& app : apps) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(app.name()));
    ids.insert(name.app.key());
  }
  return ids;
}

}  // namespace serin::cli

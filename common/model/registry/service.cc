#include "common/model/registry/service.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/selector.h"

namespace serin::registry {

absl::Status CheckService(const v1::Service& service) {
  RETURN_IF_ERROR(CheckWithin("the protect threshold", service.protect_threshold(), 1));
  RETURN_IF_ERROR(CheckMetadata(service.metadata()));
  RETURN_IF_ERROR(Selector::Parse(service.selector()).status());
  return service.has_split() ? CheckSplit(service.split()) : absl::OkStatus();
}

absl::Status CheckSplit(const v1::Service::Split& split) {
  if (split.key().empty()) {
    return Error(reasons::kInvalidField, "a split needs a label, such as version=v2");
  }
  RETURN_IF_ERROR(limits::CheckLength("the split's label", split.key() + split.value(),
                                      limits::kMetadataBytes));
  return CheckWithin("the split's percentage", split.percent(), 100);
}

bool IsSharedByAllApps(const v1::Service& service) {
  const auto registrants = service.metadata().find("serin.registrants");
  return service.app().empty() && registrants != service.metadata().end() &&
         registrants->second == "any-app";
}

bool IsSharedByNacosUsers(const v1::Service& service) {
  return service.app().empty() && (!service.closed_to_nacos_users() || IsSharedByAllApps(service));
}

absl::Status ClosedToNacosUser(const std::string& app) {
  if (app.empty()) {
    return Error(reasons::kAccessKeyNeeded, "an operator created the service in Serin, so a Nacos ",
                 "user may register in it only once it has the metadata serin.registrants=any-app");
  }
  return Error(reasons::kAccessKeyNeeded, "the service belongs to app ", Quote(app),
               ", and a Nacos user may register in it only once a group is bound to that app; ",
               "see `serin nacos binding set`");
}

absl::Status ClosedToRegistrant(const std::string& app) {
  if (app.empty()) {
    return Error(reasons::kAccessKeyNeeded, "this environment is closed, and the service belongs ",
                 "to no app whose access key would do; `serin service update --app` gives it one");
  }
  return Error(reasons::kAccessKeyNeeded, "the service belongs to app ", Quote(app),
               ", so a valid access key of that app is needed; `serin key create` makes one");
}

}  // namespace serin::registry

#include "common/registry/service.h"

#include "common/model/limits.h"
#include "common/registry/instance.h"
#include "common/registry/selector.h"
#include "common/status/error.h"
#include "common/status/macros.h"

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

}  // namespace serin::registry

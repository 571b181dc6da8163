#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "admin-service/config/catalog/records.h"
#include "common/base/macros.h"

namespace serin::admin {

// Whose a gate or a pipeline is: an app's, or shared between all.
struct PlanOwner {
  // As the parent in a request, for the shared ones.
  static constexpr const char* kEveryApp = "apps/*";

  static absl::StatusOr<ResourceName> ParseParent(const std::string& text) {
    return text == kEveryApp ? ResourceName() : ResourceName::Parse(text, {NameKind::kApp});
  }

  static absl::StatusOr<PlanOwner> Of(db::Transaction& tx, const ResourceName& name) {
    if (name.app.empty()) return PlanOwner();
    ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx, name));
    return PlanOwner{app.id, app.name.app};
  }

  // 0 and empty for what is shared.
  int64_t id = 0;
  Id app;
};

}  // namespace serin::admin

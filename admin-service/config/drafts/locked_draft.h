#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// A draft that is locked in order to be replaced. Every edit that a person makes goes through
// Replace, which checks the new draft, stores it and records the editor.
struct LockedDraft {
  static absl::StatusOr<LockedDraft> Lock(Write& write, const std::string& name,
                                          const std::string& etag);

  absl::StatusOr<v1::DraftUpdate> Replace(Write& write, Draft next);

  Namespace ns;
  Draft draft;
  Content inherited;
};

}  // namespace serin::admin

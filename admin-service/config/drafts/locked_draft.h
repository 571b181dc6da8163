#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// A locked draft, on its way to being replaced. Every edit that a person makes goes through one.
struct LockedDraft {
  static absl::StatusOr<LockedDraft> Lock(Write& write, const std::string& name,
                                          const std::string& etag);

  absl::StatusOr<v1::DraftUpdate> Replace(Write& write, Draft next);

  Namespace ns;
  Draft draft;
  Content inherited;
};

}  // namespace serin::admin

#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/drafts/draft_text.h"

namespace serin::admin {

// A draft that is locked in order to be replaced. Every edit that a person makes goes through
// Replace, which checks the new draft, stores it and records the editor.
struct LockedDraft {
  static absl::StatusOr<LockedDraft> Lock(Write& write, const std::string& name,
                                          const std::string& etag);

  absl::StatusOr<v1::DraftUpdate> Replace(Write& write, Draft next);
  // The same for what an edit or an import made of the draft, with its warnings or its error.
  absl::StatusOr<v1::DraftUpdate> Replace(Write& write, absl::StatusOr<Imported> next);

  Namespace ns;
  Draft draft;
  DraftBase base;
};

}  // namespace serin::admin

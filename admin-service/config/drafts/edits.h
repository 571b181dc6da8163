#pragma once

#include "admin-service/config/drafts/draft_base.h"
#include "admin-service/config/drafts/draft_text.h"

namespace serin::admin {

using Edits = google::protobuf::RepeatedPtrField<v1::Edit>;

// ApplyEdits for any format. With a `profile`, the keys are those in its section.
absl::StatusOr<Imported> EditedDraft(const DraftBase& base, Draft draft, Edits edits,
                                     const std::string& profile);

// A properties draft with a section for `condition`, unless it or its parent has one.
Draft WithSection(const DraftBase& base, Draft draft, absl::string_view condition);

}  // namespace serin::admin

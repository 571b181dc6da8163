#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

// A release keeps the layout of the draft that it was made from: its comments and types, and the
// order of its keys. That lets a draft go back to the release and lose nothing.
namespace serin::admin {

// LayoutOf strips a draft of its values, and LaidOut puts values back into a layout.
v1::Draft LayoutOf(const Draft& draft);
Draft LaidOut(const v1::Draft& layout, const Content& content);

// Gives the current release of the locked `ns` the layout of `draft`, which has the same keys.
absl::Status SaveLayout(Write& write, const Namespace& ns, const Draft& draft);

// The draft that release `number` was made from, given its `content`.
absl::StatusOr<Draft> LoadAsDraft(db::Transaction& tx, const Namespace& ns, int64_t number,
                                  const Content& content);

}  // namespace serin::admin

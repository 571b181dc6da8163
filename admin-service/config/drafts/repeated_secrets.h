#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// Writing a secret counts as a change even if the value is the same, unless the caller both may
// reveal the stored value and wrote it. That exception lets a script be run again. This puts such
// entries of `before` back in `after`.
//
// If any revealer qualified, an editor could leave a guess in the draft, and see whether the
// revealer's next write changed it.
absl::Status KeepRepeatedSecrets(Write& write, const Namespace& ns, const Draft& before,
                                 Draft& after);

}  // namespace serin::admin

#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// Writing a secret is a change even if the value is the same, with one exception, which lets a
// script be run again: the caller may reveal the stored value, and wrote it. This puts such entries
// of `before` back in `after`.
//
// Without the second condition, an editor could leave a guess in the draft, and see whether a
// revealer's next write changed it.
absl::Status KeepRepeatedSecrets(Write& write, const Namespace& ns, const Draft& before,
                                 Draft& after);

}  // namespace serin::admin

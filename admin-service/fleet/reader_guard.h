#pragma once

#include "admin-service/config/releases/publisher.h"

namespace serin::admin {

// A ReleaseGuard for what Apollo's live clients would make of a release. The Java one starts with
// no keys from a YAML file that it cannot load, and tells nobody. None of them knows Spring's
// profiles. Where the Open API skips guards, only other apps' clients stop a release.
absl::Status GuardApolloReaders(Write& write, const GuardInput& input);

}  // namespace serin::admin

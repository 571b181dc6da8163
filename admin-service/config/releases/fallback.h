#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/model/content.h"

// What the clients of a namespace get from elsewhere.
namespace serin::admin {

// The default cluster's namespace, which another's clients follow until it has a release of its
// own. Unset if that has no release either.
absl::StatusOr<std::optional<Namespace>> FindFallback(db::Transaction& tx, const Namespace& ns);

// The fallback's release, if the clients of `ns` get it now.
absl::StatusOr<Content> LoadFollowed(db::Transaction& tx, const Namespace& ns);

// The public release that an override is laid over.
absl::StatusOr<Content> LoadOverridden(db::Transaction& tx, const Namespace& ns);

}  // namespace serin::admin

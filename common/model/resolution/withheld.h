#pragma once

#include "common/model/resolution/directory.h"

namespace serin {

// The releases that Directory::Resolve picks for a client, before it withholds any secret. Not for
// serving.
Layers LayersWithSecrets(const Directory& directory, const Client& client, const Id& ns,
                         bool has_access_key);

// The lowest of those layers that `served`, which Resolve gave, lacks some of. Null if none.
const Layer* FirstWithheld(const Layers& with_secrets, const Layers& served);

}  // namespace serin

#pragma once

#include <string>
#include <vector>

#include "admin-service/config/catalog/namespaces.h"
#include "common/secrets/masker.h"

namespace serin::admin {

// Encrypts or decrypts every value that `keys` have had in the namespace's environment, to match
// the secret marks. Values of deleted namespaces of its name are encrypted too, but never
// decrypted. Adds the values that it encrypts to `hidden`. The write must hold the Catalog's lock.
absl::Status ApplyMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys,
                        secrets::Masker& hidden);

// Refuses marks under which the draft or the release of `place` could only be hidden whole.
absl::Status CheckCanBeMasked(db::Transaction& tx, const Namespace& place);

}  // namespace serin::admin

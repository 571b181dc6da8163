#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/secrets/masker.h"
#include "serin/v1/secrets.pb.h"

// Encrypts and decrypts what is stored already. The writer must hold the Catalog.
namespace serin::admin {

// Refuses a key file that lacks the key in use, so that a service which could not work does not
// start. In a new or newly migrated database, chooses a key and encrypts what is there.
absl::Status SetUpSealing(db::Transaction& tx);

// Refuses while a config replica could not read a secret.
absl::Status CheckReplicasHaveMasterKey(Write& write);
absl::StatusOr<v1::RotateSecretKeyResponse> RotateMasterKey(Write& write);

// Makes every value that `keys` have had in the namespace's environment encrypted or plain, as the
// marks now say. Those of deleted namespaces of its name are encrypted too, and never made plain.
// Adds those that it encrypts to `hidden`.
absl::Status ApplyMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys,
                        secrets::Masker& hidden);

}  // namespace serin::admin

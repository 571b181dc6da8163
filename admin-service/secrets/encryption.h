#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/v1/secrets.pb.h"

// Encrypts, re-encrypts and decrypts what is already stored. A Write must hold the Catalog's lock.
namespace serin::admin {

// Refuses a key file that lacks the key in use, so that a service which could not work does not
// start. In a new or newly migrated database, chooses a key and encrypts what is there.
absl::Status SetUpEncryption(db::Transaction& tx);

// Refuses while a config replica could not read a secret.
absl::Status CheckReplicasHaveMasterKey(Write& write);
// Switches to the key file's last key, and re-encrypts all credentials and one batch of values.
// Call it again until the reply says that none remain.
absl::StatusOr<v1::RotateSecretKeyResponse> RotateMasterKey(Write& write);

absl::Status SetEncrypted(db::Transaction& tx, const std::vector<int64_t>& value_ids,
                          bool encrypted);

}  // namespace serin::admin

#include "config-service/core/replica/source.h"

#include "common/base/macros.h"
#include "common/changelog/decode.h"
#include "common/secrets/key_file.h"

namespace serin::config {

absl::StatusOr<std::vector<std::optional<ServedNamespace>>> DatabaseSource::Namespaces(
    const std::vector<changelog::Entry>& entries, const Directory& known) {
  return changelog::DecodeReleases(tx_, entries, known);
}

absl::StatusOr<std::string> DatabaseSource::SecretOfAccessKey(const std::string& id) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx_.Query("SELECT secret, seal_key FROM access_keys WHERE name_key = $1", {id}));
  if (rows.empty()) return absl::DataLossError("the access key " + id + " is missing");
  return secrets::Unseal(rows.front(), "secret", id);
}

}  // namespace serin::config

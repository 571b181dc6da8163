#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/db/rows.h"

// Encrypts and decrypts secrets with the keys in the process's one key file, which is read again
// whenever a key is missing. All of this is thread-safe.
namespace serin::secrets {

absl::Status UseKeyFile(const std::filesystem::path& path);

// The ids of the keys that are in the file now, in order. An id tells nothing of its key.
absl::StatusOr<std::vector<std::string>> KeyIds();

// Seal encrypts, and Unseal decrypts given the same `context`. SECRET_KEY_MISSING if the file has
// neither the key nor its master. An empty `key_id` stands for no encryption.
absl::StatusOr<std::string> Seal(const std::string& key_id, absl::string_view context,
                                 absl::string_view text);
absl::StatusOr<std::string> Unseal(const std::string& key_id, absl::string_view context,
                                   absl::string_view sealed);

// The text in `column` of a row whose `seal_key` says what it is encrypted with, if anything.
// Inline, so that programs without a database do not link one.
inline absl::StatusOr<std::string> Unseal(const db::Row& row, const char* column,
                                          absl::string_view context) {
  if (row.IsNull("seal_key")) return row.Bytes(column);
  return Unseal(row.Text("seal_key"), context, row.Bytes(column));
}

}  // namespace serin::secrets

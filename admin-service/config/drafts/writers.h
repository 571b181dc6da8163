#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "admin-service/config/catalog/namespaces.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {

// Users, by the keys whose values they wrote. A key whose writer is not known is left out.
using Writers = std::map<std::string, std::string>;

// Who wrote what `keys` are in the stored `entries` of `ns`, however long ago. A file has one row
// for each version, so the writer of a key in it is found among the versions before.
absl::StatusOr<Writers> WritersOf(db::Transaction& tx, const Namespace& ns,
                                  const EntryRefs& entries, const std::vector<std::string>& keys);

// What is at `path`, masked, and with the stamps of its secrets so that it can be compared.
std::optional<Entry> StampedValueAt(FileKeys& keys, const Entry& file, const std::string& path);

}  // namespace serin::admin

#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"

#include "common/changelog/log.h"
#include "common/changelog/release_reader.h"
#include "common/model/resolution/directory.h"

// Turns log entries into what a Directory holds.
namespace serin::changelog {

// DATA_LOSS, for an entry whose data cannot be parsed.
absl::Status Damaged(const Entry& entry);

// An entry's data as its group's message, which is empty if the key was deleted.
template <typename Message>
absl::StatusOr<Message> DataOf(const Entry& entry) {
  Message message;
  if (entry.data && !message.ParseFromString(*entry.data)) return Damaged(entry);
  return message;
}

// The state that each entry of the group kReleases describes, unset for a deleted one. Loads only
// the releases that `known` does not already hold.
absl::StatusOr<std::vector<std::optional<ServedNamespace>>> DecodeReleases(
    db::Transaction& tx, const std::vector<Entry>& entries, const Directory& known);

// Decodes entries of the group kReleases without a database. `releases` must have all they name.
absl::StatusOr<std::vector<std::optional<ServedNamespace>>> DecodeReleases(
    ReleasesByUid releases, const std::vector<Entry>& entries);

// The app that an entry of the group kPublicNamespaces names, empty for a deleted one.
absl::StatusOr<Id> DecodePublicOwner(const Entry& entry);

}  // namespace serin::changelog

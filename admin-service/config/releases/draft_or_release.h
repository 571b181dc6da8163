#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// A draft or a release, as its clients would see it: one side of a comparison or a copy.
struct DraftOrRelease {
  // Without `release`, loads the draft.
  static absl::StatusOr<DraftOrRelease> Load(db::Transaction& tx, Namespace ns,
                                             std::optional<int64_t> release);
  // `text` names a release, or a namespace or branch for its draft or else its current release.
  static absl::StatusOr<DraftOrRelease> Named(db::Transaction& tx, const std::string& text,
                                              bool draft);

  EntryRefs Served() const { return Overlay(RefsTo(inherited), RefsTo(own)); }
  // The served entries of `keys`, or KEY_NOT_FOUND. A file is taken whole, and needs no key.
  absl::StatusOr<EntryRefs> Pick(const google::protobuf::RepeatedPtrField<std::string>& keys) const;

  Namespace ns;
  std::optional<int64_t> release;
  Content own;
  Content inherited;
};

absl::StatusOr<ResourceName> ParseReleaseOrItsOwner(const std::string& text);

// The keys that a request means by `given`: for a file, its only one.
absl::StatusOr<std::vector<std::string>> KeysMeant(
    const Namespace& ns, const google::protobuf::RepeatedPtrField<std::string>& given);

}  // namespace serin::admin

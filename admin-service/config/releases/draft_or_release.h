#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/releases/preview.h"

namespace serin::admin {

// A draft or a release: one side of a comparison or a copy.
struct DraftOrRelease {
  // Without `release`, loads the draft.
  static absl::StatusOr<DraftOrRelease> Load(db::Transaction& tx, Namespace ns,
                                             std::optional<int64_t> release);
  // `text` names a release, or a namespace or branch for its draft or else its current release.
  static absl::StatusOr<DraftOrRelease> Named(db::Transaction& tx, const std::string& text,
                                              bool draft);

  // What clients get from it. `preview` is that of `ns`.
  ClientView ViewIn(const Preview& preview) const;
  // Its entries over a branch's parent's. Other namespaces are left out: the caller may have no
  // role on them.
  absl::StatusOr<Content> Whole(db::Transaction& tx) const;

  // The values of KeysMeant in that, or KEY_NOT_FOUND.
  absl::StatusOr<Content> Pick(db::Transaction& tx,
                               const google::protobuf::RepeatedPtrField<std::string>& keys) const;

  Namespace ns;
  std::optional<int64_t> release;
  Content own;
};

absl::StatusOr<ResourceName> ParseReleaseOrItsOwner(const std::string& text);

// The keys that a request means by `given`: for a file and no key, kContentKey.
absl::StatusOr<std::vector<std::string>> KeysMeant(
    const Namespace& ns, const google::protobuf::RepeatedPtrField<std::string>& given);

}  // namespace serin::admin

#pragma once

#include <string>
#include <vector>

#include "admin-service/config/drafts/draft_base.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {

// Edits a YAML or JSON draft by paths. The edits are made in the file that its clients would get,
// so that a value keeps its type and a list its other items. A branch or an override then keeps
// only the keys that were touched.
class PathEdits {
 public:
  // `base` must outlive this.
  static absl::StatusOr<PathEdits> Begin(const DraftBase& base, Draft draft);

  absl::Status Set(const v1::Edit::Set& set);
  absl::Status Unset(const std::string& path);
  // Takes whatever another file has at `path`. KEY_NOT_FOUND if that is nothing.
  absl::Status Copy(const std::string& path, const Outline& source, PathEditor& in_source);

  absl::StatusOr<Draft> Finish() &&;

 private:
  PathEdits(const DraftBase& base, Draft draft, Content served, const Outline::Ref& outline);

  absl::StatusOr<Draft> KeepTouchedKeys(const Entry& edited);
  absl::Status CheckPublicSecretsStay(const Entry& excerpt) const;

  const DraftBase& base_;
  Draft draft_;
  Content served_;
  PathEditor editor_;
  SecretPaths secret_paths_;
  SecretPaths shared_secrets_;
  std::vector<std::string> set_keys_;
  std::vector<std::string> unset_keys_;
};

}  // namespace serin::admin

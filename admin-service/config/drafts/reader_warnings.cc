#include "admin-service/config/drafts/reader_warnings.h"

#include "absl/strings/str_cat.h"

#include "common/model/files/file_keys.h"
#include "common/model/files/readers.h"

namespace serin::admin {

std::vector<std::string> WarnOfReaders(Format format, const EntryRefs& before,
                                       const EntryRefs& after) {
  if (!HasPaths(format) || SameValue(WholeFileIn(before), WholeFileIn(after))) return {};
  const absl::StatusOr<FileKeys> file = FileKeys::Of(format, WholeFileIn(after));
  if (!file.ok()) return {};
  absl::StatusOr<FileKeys> old = FileKeys::Of(format, WholeFileIn(before));
  if (!old.ok()) old = FileKeys::Of(format, nullptr);
  std::vector<std::string> warnings = WarnOfMisreadings(*old, *file);
  if (format != Format::kYaml) return warnings;
  for (const auto& [kind, cause] : WhyJavaCannotLoad(*file->outline())) {
    warnings.push_back(absl::StrCat("Apollo's Java client cannot load this file, since ", cause));
  }
  return warnings;
}

}  // namespace serin::admin

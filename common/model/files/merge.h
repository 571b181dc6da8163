#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/model/content.h"
#include "common/model/format.h"

namespace serin {

enum class MergeSide : uint8_t { kOurs, kTheirs };

struct MergedFile {
  Entry file;
  // What both changed in different ways, for people: `"db.host"`, `line 12` or `the file`.
  std::vector<std::string> conflicts;
};

// Carries what changed from `base` to `theirs` over to `ours`: by key for YAML and JSON, and by
// line for other files and for those that have no keys. Where both changed the same, `winner`
// decides. A file that is secret as a whole is one value.
MergedFile MergeFiles(Format format, const Entry& base, const Entry& ours, const Entry& theirs,
                      MergeSide winner);

// The first few conflicts, for a message.
std::string DescribeConflicts(const std::vector<std::string>& conflicts);

}  // namespace serin

#pragma once

#include <set>
#include <string>

#include "absl/status/statusor.h"

#include "common/model/format.h"
#include "common/model/formats/profiles.h"

namespace serin {

struct FileForProfiles {
  std::string text;
  // The conditions of the sections that did not count.
  std::set<std::string> left_out;
};

// The file with those of its profiles' sections that count merged into the rest, and the others
// left out. A file that has no such sections stays as it is.
absl::StatusOr<FileForProfiles> ForProfiles(Format format, std::string text,
                                            const Profiles& active);

}  // namespace serin

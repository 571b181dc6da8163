#pragma once

#include <string>
#include <vector>

#include "common/model/content.h"
#include "common/model/format.h"

namespace serin::admin {

// What readers will make of the YAML or JSON file in `after`, which replaces that in `before`.
// Quotes no secret.
std::vector<std::string> WarnOfReaders(Format format, const EntryRefs& before,
                                       const EntryRefs& after);

}  // namespace serin::admin

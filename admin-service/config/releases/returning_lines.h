#pragma once

#include <cstddef>
#include <vector>

#include "absl/strings/string_view.h"

namespace serin::admin {

// The numbers of the lines in `proposed` that bring back what a rollback from `withdrawn` to
// `restored` took out. Indentation does not count, nor do lines of only punctuation.
std::vector<size_t> ReturningLines(absl::string_view withdrawn, absl::string_view restored,
                                   absl::string_view proposed);

}  // namespace serin::admin

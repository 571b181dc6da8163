#pragma once

#include <map>
#include <string>

#include "absl/strings/string_view.h"

namespace serin::fuzz {

// Gives any bytes to the parsers of one kind of input. Throws if one breaks a promise of its own.
using Target = void (*)(absl::string_view input);

// By the names of their folders in corpus/.
const std::map<std::string, Target>& Targets();

}  // namespace serin::fuzz

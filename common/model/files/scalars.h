#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

// What a YAML scalar without quotes stands for. Java's and Go's usual libraries read version 1.1,
// where `NO` is false and `010` is 8. Version 1.2 has fewer surprises, and Serin's SDK has none.
namespace serin {

enum class ScalarType : uint8_t { kText, kNull, kBool, kInt, kFloat, kTime };

ScalarType TypeInYaml11(absl::string_view plain);
ScalarType TypeInYaml12(absl::string_view plain);

// The value of a kBool, or of a kInt or kFloat, of version 1.1.
bool BoolInYaml11(absl::string_view plain);
double NumberInYaml11(absl::string_view plain);

// Whether every reader takes it for text, so that quotes would change nothing.
bool IsAlwaysText(absl::string_view plain);

// What some reader makes of it, if that is not what it spells: "false", "the number 8", "a date".
// Otherwise empty.
std::string MisreadingOf(absl::string_view plain);

}  // namespace serin

#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "tests/faults/history.h"

namespace serin::faults {

struct Violation {
  // Its number in docs/reference/reliability.md.
  int guarantee = 0;
  std::string what;
};

std::ostream& operator<<(std::ostream& stream, const Violation& violation);

// A history that has no evidence for a guarantee violates it too.
std::vector<Violation> Check(const History& history);

}  // namespace serin::faults

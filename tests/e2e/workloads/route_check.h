#pragma once

#include <string>
#include <vector>

#include "tests/e2e/workloads/control_plane.h"

namespace serin::test {

// What a proxy would trip over in the namespace: a routed subset that does not exist, a weighted
// one without a ready pod, or weights that do not sum to 100. Shares no code with the product's.
std::vector<std::string> RouteFaultsIn(ControlPlane& plane, const std::string& ns);

}  // namespace serin::test

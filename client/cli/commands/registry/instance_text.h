#pragma once

#include <vector>

#include "client/cli/output/table.h"
#include "serin/v1/registry.pb.h"

// Formats instances for people, showing whether the instance or an operator set each value.
namespace serin::cli {

Row InstanceHeading();
// A value that an operator has set has a star.
Row InstanceRow(const v1::Instance& instance);

std::vector<Line> InstanceLines(const v1::Instance& instance);

}  // namespace serin::cli

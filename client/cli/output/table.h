#pragma once

#include <string>
#include <vector>

#include "client/cli/output/output.h"

namespace serin::cli {

using Row = std::vector<std::string>;

// A cell with nothing to show has a dash.
inline std::string OrDash(const std::string& text) { return text.empty() ? "-" : text; }

// Lines the cells up in columns. A very long cell overflows its column instead of widening it.
std::vector<Line> Tabulate(const std::vector<Row>& rows);

}  // namespace serin::cli

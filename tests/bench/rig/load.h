#pragma once

#include <string>

#include "tests/bench/rig/figures.h"
#include "tests/bench/rig/store.h"

// Each adds the rate of one short run of reads to `figure`. It fails unless one answer holds
// `expected`, and all the others are successes of the same size.
namespace serin::test {

// As 1,000 clients, each with its `?ip=`.
void ReadWithWrk(const std::string& address, const std::string& target, const Processes& servers,
                 const std::string& expected, Figure& figure);

void ReadWithH2load(const Store& store, const std::string& expected, Figure& figure);

}  // namespace serin::test

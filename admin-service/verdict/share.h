#pragma once

#include <vector>

#include "admin-service/verdict/roster.h"

namespace serin::admin::verdict {

// How many of `live` clients a percentage is: rounded up, so never none.
int CountFor(double percent, int live);

// The percentage of arriving clients that get the change by their hash. None in a small step of one
// or two clients, which an arrival would make much larger than was asked for.
double PercentOfArrivals(double percent, int picked);

// The clients that should have the change, so that each share has its percentage of the live ones
// by count. It moves as few as it can, and prefers those that would show harm.
std::vector<const Member*> PickShares(const Roster& roster, const std::vector<double>& percents,
                                      bool may_move);

// Whether another client could get the change in place of this one.
bool CanReplace(const Entry& entry, const std::vector<double>& percents);
bool HasSpareClient(const Roster& roster, const std::vector<double>& percents, bool with_traffic);

// Whether its requests are measured, and there are some.
bool HasTraffic(const Entry& entry);

}  // namespace serin::admin::verdict

#pragma once

#include "admin-service/verdict/evidence.h"

// The evidence in how processes start and end.
namespace serin::admin::verdict {

// A process that has lasted so long has started well.
inline constexpr absl::Duration kStartUp = absl::Seconds(15);

// Only of the subjects that have got the change after `since`.
Evidence WeighLosses(const Roster& roster, absl::Time since);
Evidence WeighStarts(const Roster& roster);

// Whether the client has just gone, so that it may yet come back, or others be found to have gone
// with it.
bool IsLeaving(const Entry& entry, absl::Time now);
// Whether a client that was taken off for failing to start has since come up without the change.
bool HasRecovered(const Entry& entry, absl::Time now);

}  // namespace serin::admin::verdict

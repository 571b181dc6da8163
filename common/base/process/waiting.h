#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"

namespace serin {

// Polls `condition` every few milliseconds until it holds. False if `timeout` runs out first.
bool WaitUntil(absl::FunctionRef<bool()> condition, absl::Duration timeout);

// From now on SIGINT, SIGTERM and SIGHUP ask for an orderly stop instead of ending the process.
// Under `nohup`, SIGHUP stays ignored.
void CatchStopSignals();

bool StopRequested();

// CANCELLED once a stop has been requested.
absl::Status CheckNotStopped();

}  // namespace serin

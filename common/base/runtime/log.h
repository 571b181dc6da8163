#pragma once

// The one place that names the logging library: LOG and CHECK.
// Log no configuration value and no secret, and pass users' text through Quote.
#include "glog/logging.h"  // IWYU pragma: export

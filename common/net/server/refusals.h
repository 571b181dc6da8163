#pragma once

#include "common/base/runtime/metrics.h"

namespace serin::net {

// Counts what is turned away at `limit`, which docs/operate/monitoring.md lists.
inline metrics::Counter RefusalsAt(const char* limit) {
  return {"serin_limit_refusals_total",
          "Connections, streams and calls past a limit",
          {{"limit", limit}}};
}

}  // namespace serin::net

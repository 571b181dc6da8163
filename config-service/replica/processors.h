#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/changelog/log.h"
#include "config-service/replica/state.h"

namespace serin::config {

// Changes the state, quickly and without failing, and says whom that concerns.
using Update = std::function<void(State&, Audiences&)>;

// Applies one group of the change log, in two steps: `prepare` does whatever is slow or can fail
// while clients go on reading, and its Update runs under the replica's lock.
struct Processor {
  const char* group;
  // Is given at least one entry.
  absl::StatusOr<Update> (*prepare)(db::Transaction& tx, std::vector<changelog::Entry> entries,
                                    const State& state);
};

// In the order in which their updates run.
std::vector<Processor> ConfigProcessors();

}  // namespace serin::config

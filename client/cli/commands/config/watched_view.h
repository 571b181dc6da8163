#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/output/values.h"
#include "serin/client/v1/config.pb.h"

namespace serin::cli {

// One namespace as a watcher holds it.
struct WatchedView {
  // Moves on to `next`, which is whole, or the changes from this view, or empty if nothing is
  // published. Returns what changed, by key. Refuses changes from any other view.
  absl::StatusOr<std::vector<ValueChange>> Apply(const client::v1::View& next);

  // Empty if nothing is published.
  std::string id;
  std::map<std::string, std::string> values;
  std::vector<std::string> releases;
};

}  // namespace serin::cli

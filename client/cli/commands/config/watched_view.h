#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/output/values.h"
#include "serin/client/v1/config.pb.h"

namespace serin::cli {

// The values of one namespace, as `serin watch` last received them.
struct WatchedView {
  // Updates this view to `next`: a whole view, a delta from this one, or empty if nothing is
  // published. Returns the changes, sorted by key. Refuses a delta from any other view.
  absl::StatusOr<std::vector<ValueChange>> Apply(const client::v1::View& next);

  // Empty if nothing is published.
  std::string id;
  std::map<std::string, std::string> values;
  std::vector<std::string> releases;
};

}  // namespace serin::cli

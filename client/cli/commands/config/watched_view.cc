#include "client/cli/commands/config/watched_view.h"

#include <algorithm>
#include <utility>

namespace serin::cli {

absl::StatusOr<std::vector<ValueChange>> WatchedView::Apply(const client::v1::View& next) {
  std::vector<std::string> deleted(next.deleted_keys().begin(), next.deleted_keys().end());
  if (next.base_id().empty()) {
    for (const auto& [key, value] : values) {
      if (!next.values().contains(key)) deleted.push_back(key);
    }
  } else if (next.base_id() != id) {
    return absl::InternalError("the config service sent changes to a view that it had not sent");
  }

  std::vector<ValueChange> changes;
  for (const std::string& key : deleted) {
    if (auto gone = values.extract(key)) {
      changes.push_back({.key = key, .before = std::move(gone.mapped())});
    }
  }
  for (const auto& [key, value] : next.values()) {
    const auto [held, added] = values.try_emplace(key, value);
    if (added) {
      changes.push_back({.key = key, .after = value});
    } else if (held->second != value) {
      changes.push_back({.key = key, .before = std::exchange(held->second, value), .after = value});
    }
  }
  std::ranges::sort(changes, {}, &ValueChange::key);
  id = next.id();
  releases.assign(next.releases().begin(), next.releases().end());
  return changes;
}

}  // namespace serin::cli

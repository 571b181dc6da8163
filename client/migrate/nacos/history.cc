#include "client/migrate/nacos/history.h"

#include <utility>

namespace serin::cli {

std::vector<NacosVersion> VersionsOf(std::vector<NacosChange> changes, NacosVersion current) {
  std::vector<NacosVersion> versions;
  // Whether the last version is an update's, whose text only the next row has.
  bool awaits_text = false;
  const auto add_text = [&](NacosVersion seen) {
    if (std::exchange(awaits_text, false)) {
      versions.back().text = std::move(seen.text);
      versions.back().has_data_key = seen.has_data_key;
    } else if (versions.empty() || versions.back().text != seen.text) {
      versions.push_back(std::move(seen));
    }
  };
  for (NacosChange& change : changes) {
    NacosVersion& row = change.row;
    if (change.operation == 'I') {
      if (std::exchange(awaits_text, false)) versions.pop_back();
      versions.push_back(std::move(row));
      continue;
    }
    add_text({.text = std::move(row.text), .time = row.time, .has_data_key = row.has_data_key});
    versions.push_back({.author = row.author, .time = row.time});
    awaits_text = change.operation != 'D';
  }
  add_text(std::move(current));
  return versions;
}

}  // namespace serin::cli

#pragma once

#include <functional>
#include <type_traits>
#include <vector>

namespace serin {

// What `project` gives for each of `items`, in order: C++23's `views::transform | ranges::to`.
//
//   ToVector(changes, &Change::key)
template <typename Items, typename Project>
auto ToVector(const Items& items, Project project) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Project&, decltype(*items.begin())>>> all;
  all.reserve(items.size());
  for (const auto& item : items) all.push_back(std::invoke(project, item));
  return all;
}

template <typename Map>
auto MapKeys(const Map& map) {
  return ToVector(map, &Map::value_type::first);
}

template <typename Map>
auto MapValues(const Map& map) {
  return ToVector(map, &Map::value_type::second);
}

}  // namespace serin

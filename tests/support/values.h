#pragma once

#include <map>
#include <string>

namespace serin::test {

// A namespace's keys and values.
using Values = std::map<std::string, std::string>;

// What stands for the value of a key that is not there.
inline constexpr const char* kMissing = "(missing)";

inline std::string ValueIn(const Values& values, const std::string& key) {
  const auto entry = values.find(key);
  return entry == values.end() ? kMissing : entry->second;
}

}  // namespace serin::test

#pragma once

#include <string>

#include "nlohmann/json.hpp"

// For reading answers of any shape without exceptions.
namespace serin::admin {

// Null if there is none, or if `object` is not one.
inline const nlohmann::json& MemberIn(const nlohmann::json& object, const char* name) {
  static const nlohmann::json* const kNull = new nlohmann::json();
  const auto member = object.find(name);
  return member == object.end() ? *kNull : *member;
}

inline std::string TextOf(const nlohmann::json& value) {
  return value.is_string() ? value.get<std::string>() : "";
}

}  // namespace serin::admin

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/output/output.h"
#include "common/model/format.h"

// How a namespace's keys and values, and changes to them, are shown.
namespace serin::cli {

using KeyValues = std::vector<std::pair<std::string, std::string>>;

struct ValueChange {
  bool operator==(const ValueChange&) const = default;

  std::string key;
  // Unset for an added key.
  std::optional<std::string> before;
  // Unset for a deleted key.
  std::optional<std::string> after;
};

// A .properties file or, for any other format, the file that the namespace holds.
std::string AsFile(Format format, const KeyValues& values);

// `key=value` as a .properties file has it, so that a line break and a backslash before an "n" look
// different. Without a line end.
std::string AsProperty(const std::string& key, const std::string& value);

// `-key=old` and `+key=new` lines or, for a file, a unified diff.
std::vector<Line> AsDiff(Format format, const std::vector<ValueChange>& changes);

}  // namespace serin::cli

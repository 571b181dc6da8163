#include "client/cli/output/values.h"

#include "absl/strings/strip.h"

#include "client/cli/output/line_diff.h"
#include "common/model/formats/sections.h"

namespace serin::cli {

std::string AsFile(Format format, const KeyValues& values) {
  if (format != Format::kProperties) return values.empty() ? "" : values.front().second;
  Properties properties;
  for (const auto& [key, value] : values)
    properties.entries.push_back({.key = key, .value = value});
  return WriteSections(properties);
}

std::string AsProperty(const std::string& key, const std::string& value) {
  return std::string(
      absl::StripSuffix(WriteProperties({.entries = {{.key = key, .value = value}}}), "\n"));
}

std::vector<Line> AsDiff(Format format, const std::vector<ValueChange>& changes) {
  if (format != Format::kProperties && !changes.empty()) {
    return LineDiff(changes.front().before.value_or(""), changes.front().after.value_or(""));
  }
  std::vector<Line> lines;
  for (const auto& [key, before, after] : changes) {
    if (before.has_value()) lines.push_back({"-" + AsProperty(key, *before), Colour::kRed});
    if (after.has_value()) lines.push_back({"+" + AsProperty(key, *after), Colour::kGreen});
  }
  return lines;
}

}  // namespace serin::cli

#include "common/model/format.h"

#include "absl/strings/match.h"

namespace serin {

Format FormatOf(absl::string_view name) {
  const auto ends_with = [name](absl::string_view suffix) {
    return absl::EndsWithIgnoreCase(name, suffix);
  };
  if (ends_with(".yaml") || ends_with(".yml")) return Format::kYaml;
  if (ends_with(".json")) return Format::kJson;
  if (ends_with(".xml")) return Format::kXml;
  if (ends_with(".txt")) return Format::kText;
  return Format::kProperties;
}

absl::string_view FormatName(Format format) {
  switch (format) {
    case Format::kYaml:
      return "YAML";
    case Format::kJson:
      return "JSON";
    case Format::kXml:
      return "XML";
    case Format::kText:
      return "text";
    case Format::kProperties:
      break;
  }
  return "properties";
}

}  // namespace serin

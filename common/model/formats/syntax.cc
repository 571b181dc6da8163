#include "common/model/formats/syntax.h"

#include <utility>

#include "common/base/byte_order_mark.h"
#include "common/base/macros.h"
#include "common/model/formats/checkers.h"
#include "common/model/formats/diagnostics.h"
#include "common/model/formats/properties.h"
#include "common/model/limits.h"

namespace serin {
namespace {

absl::Status CheckDocument(Format format, absl::string_view text, Warnings& warnings) {
  RETURN_IF_ERROR(limits::CheckNamespaceSize(1, text.size()));
  if (text.find_first_not_of(" \t\r\n") == absl::string_view::npos) return absl::OkStatus();
  // nlohmann-json takes NUL for the end of the text, and Expat for a sign of UTF-16.
  if (const size_t nul = text.find('\0'); nul != absl::string_view::npos) {
    return SyntaxError(format, PositionAt(text, nul), "NUL is not allowed");
  }
  if (format == Format::kYaml) return CheckYaml(text);
  return format == Format::kJson ? CheckJson(text, warnings) : CheckXml(text, warnings);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> CheckSyntax(Format format, absl::string_view text) {
  text = WithoutByteOrderMark(text);
  if (format == Format::kProperties) {
    ASSIGN_OR_RETURN(ParsedProperties parsed, ParseProperties(text));
    return std::move(parsed.warnings);
  }
  Warnings warnings;
  if (format != Format::kText) RETURN_IF_ERROR(CheckDocument(format, text, warnings));
  return std::move(warnings).Finish();
}

}  // namespace serin

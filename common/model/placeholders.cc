#include "common/model/placeholders.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin {

absl::StatusOr<std::string> Substitute(absl::string_view text, const Placeholders& values,
                                       size_t most_bytes) {
  std::string result;
  for (size_t open = text.find("${"); open != absl::string_view::npos; open = text.find("${")) {
    if (open > 0 && text[open - 1] == '$') {
      absl::StrAppend(&result, text.substr(0, open), "{");
      text.remove_prefix(open + 2);
      continue;
    }
    const size_t close = text.find('}', open);
    const auto value =
        close == absl::string_view::npos
            ? values.end()
            : values.find(
                  std::string(absl::StripAsciiWhitespace(text.substr(open + 2, close - open - 2))));
    if (value == values.end()) {
      const auto spell = [](std::string* out, const auto& known) {
        absl::StrAppend(out, "${", known.first, "}");
      };
      const size_t length = close == absl::string_view::npos ? close : close - open + 1;
      return Error(reasons::kInvalidField, Quote(text.substr(open, length)), " is not one of ",
                   absl::StrJoin(values, ", ", spell), "; write $${ for a plain ${");
    }
    absl::StrAppend(&result, text.substr(0, open), value->second);
    RETURN_IF_ERROR(limits::CheckLength("the text with its values", result, most_bytes));
    text.remove_prefix(close + 1);
  }
  absl::StrAppend(&result, text);
  RETURN_IF_ERROR(limits::CheckLength("the text with its values", result, most_bytes));
  return result;
}

}  // namespace serin

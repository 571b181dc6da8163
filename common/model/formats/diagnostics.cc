#include "common/model/formats/diagnostics.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/model/formats/lines.h"
#include "common/model/limits.h"

namespace serin {

std::string Position::str() const { return absl::StrCat("line ", line, ", column ", column); }

Position PositionAt(absl::string_view text, size_t offset) {
  Lines lines(text.substr(0, offset));
  while (lines.Next()) {
    if (!lines.ending().empty()) continue;
    const auto starts_a_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    const size_t characters = std::ranges::count_if(lines.text(), starts_a_character);
    return {.line = lines.number(), .column = characters + 1};
  }
  return {.line = lines.number() + 1};
}

absl::Status SyntaxError(Format format, const Position& position, absl::string_view problem) {
  return Error(reasons::kSyntaxError, position.str(), ": not valid ", FormatName(format), ": ",
               problem);
}

absl::Status NestedTooDeep(const Position& position) {
  return Error(reasons::kLimitExceeded, position.str(), ": nested too deep: the limit is ",
               limits::kNestingDepth, " levels");
}

void Warnings::Add(absl::FunctionRef<std::string()> message) {
  constexpr size_t kMostKept = 20;
  if (kept_.size() < kMostKept) {
    kept_.push_back(message());
  } else {
    ++left_out_;
  }
}

std::vector<std::string> Warnings::Finish() && {
  if (left_out_ > 0) kept_.push_back(absl::StrCat("and ", left_out_, " more like these"));
  return std::move(kept_);
}

}  // namespace serin

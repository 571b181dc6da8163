#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"

// How the readers in this folder word their errors and warnings.
namespace serin {

// Both count from 1. Columns count characters, not bytes.
struct Position {
  size_t line = 1;
  size_t column = 1;

  // "line 3, column 7".
  std::string str() const;
};

// Takes time in proportion to `offset`.
Position PositionAt(absl::string_view text, size_t offset);

// The offset of what is at `position`, or the text's size if that is past its end.
size_t OffsetAt(absl::string_view text, const Position& position);

// Names the character that `text` starts with: `"@"`, or `U+00A0 (a no-break space)`. Empty for an
// ASCII letter, digit or space, which says no more than its position does and may be a secret's.
std::string NameOfCharacter(absl::string_view text);
// Names the first character of `text` that does not show, or that passes for a space. Empty if
// none.
std::string NameOfInvisible(absl::string_view text);

absl::Status SyntaxError(Format format, const Position& position, absl::string_view problem);
absl::Status NestedTooDeep(const Position& position);

// Keeps the first few warnings and counts the rest.
class Warnings {
 public:
  // Calls `message` only if the warning is kept.
  void Add(absl::FunctionRef<std::string()> message);

  std::vector<std::string> Finish() &&;

 private:
  std::vector<std::string> kept_;
  size_t left_out_ = 0;
};

}  // namespace serin

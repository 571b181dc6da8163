#pragma once

#include <cstddef>

#include "absl/strings/string_view.h"

namespace serin {

// Walks through a text whose lines end in LF, CRLF or CR. A copy remembers a place in the text.
class Lines {
 public:
  explicit Lines(absl::string_view text, size_t lines_before = 0)
      : rest_(text), number_(lines_before) {}

  // Moves to the next line, or returns false and stays. No empty line follows the last line end.
  bool Next();

  // The current line without its ending.
  absl::string_view text() const { return text_; }
  // Empty if the text stops in mid-line.
  absl::string_view ending() const { return ending_; }
  // From 1.
  size_t number() const { return number_; }
  bool is_last() const { return rest_.empty(); }

 private:
  absl::string_view text_;
  absl::string_view ending_;
  absl::string_view rest_;
  size_t number_;
};

}  // namespace serin

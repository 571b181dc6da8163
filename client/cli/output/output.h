#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace serin::cli {

enum class Colour : uint8_t { kPlain, kRed, kGreen, kYellow, kCyan };

struct Line {
  std::string text;
  Colour colour = Colour::kPlain;
};

// Standard output or standard error. All printing goes through here, so that no text from a user
// or a server can steer a terminal. Colours show only on a terminal, and not if NO_COLOR is set.
class Output {
 public:
  explicit Output(std::FILE* file);

  // For people: always one line, with control characters escaped.
  void Print(absl::string_view line, Colour colour = Colour::kPlain);
  void Print(const std::vector<Line>& lines);

  // For programs: byte for byte, unless it goes to a terminal.
  void Write(absl::string_view data);

  // Rewrites one line on a terminal. Elsewhere, prints `line` whenever it differs from the last.
  void ShowProgress(const std::string& line);
  void EndProgress();

  // Rewrites one line on a terminal, cut at its edge, and prints nothing elsewhere. Erase it with
  // empty text before printing anything else.
  void ShowLiveLine(const std::string& line);

  // Fails if anything so far could not be written.
  absl::Status Flush();

 private:
  void Put(absl::string_view bytes);

  std::FILE* file_;
  bool terminal_;
  bool coloured_;
  int error_ = 0;
  std::string progress_;
};

}  // namespace serin::cli

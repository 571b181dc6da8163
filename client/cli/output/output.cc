#include "client/cli/output/output.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"

#include "client/cli/output/printable.h"

namespace serin::cli {
namespace {

bool ColourIsWanted() {
  return absl::NullSafeStringView(std::getenv("NO_COLOR")).empty() &&
         absl::NullSafeStringView(std::getenv("TERM")) != "dumb";
}

absl::string_view EscapeFor(Colour colour) {
  switch (colour) {
    case Colour::kRed:
      return "\x1b[31m";
    case Colour::kGreen:
      return "\x1b[32m";
    case Colour::kYellow:
      return "\x1b[33m";
    case Colour::kCyan:
      return "\x1b[36m";
    case Colour::kPlain:
      break;
  }
  return "\x1b[0m";
}

}  // namespace

Output::Output(std::FILE* file)
    : file_(file), terminal_(isatty(fileno(file)) == 1), coloured_(terminal_ && ColourIsWanted()) {}

void Output::Print(absl::string_view line, Colour colour) {
  if (coloured_ && colour != Colour::kPlain) {
    Put(absl::StrCat(EscapeFor(colour), PrintableLine(line), EscapeFor(Colour::kPlain), "\n"));
  } else {
    Put(absl::StrCat(PrintableLine(line), "\n"));
  }
}

void Output::Print(const std::vector<Line>& lines) {
  for (const Line& line : lines) Print(line.text, line.colour);
}

void Output::Write(absl::string_view data) {
  if (terminal_) {
    Put(PrintableText(data));
  } else {
    Put(data);
  }
}

void Output::ShowProgress(const std::string& line) {
  if (std::exchange(progress_, line) == line) return;
  if (terminal_) {
    Put(absl::StrCat("\r", line, "\x1b[K"));
  } else {
    Print(line);
  }
}

void Output::EndProgress() {
  if (!std::exchange(progress_, {}).empty() && terminal_) Put("\n");
}

void Output::ShowLiveLine(const std::string& line) {
  if (!terminal_ || std::exchange(progress_, line) == line) return;
  // With wrapping off, since a carriage return could not reach the start of a wrapped line.
  Put(absl::StrCat("\r\x1b[K\x1b[?7l", PrintableLine(line), "\x1b[?7h"));
}

absl::Status Output::Flush() {
  if (std::fflush(file_) != 0) error_ = errno;
  return absl::ErrnoToStatus(error_, "cannot write the output");
}

void Output::Put(absl::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) error_ = errno;
}

}  // namespace serin::cli

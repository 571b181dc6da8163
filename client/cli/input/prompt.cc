#include "client/cli/input/prompt.h"

#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <iostream>

#include "absl/strings/ascii.h"

#include "client/cli/input/read_file.h"
#include "common/base/byte_order_mark.h"
#include "common/base/macros.h"

namespace serin::cli {
namespace {

std::string AskForLine(absl::string_view prompt) {
  std::cerr << prompt << std::flush;
  std::string line;
  if (!std::getline(std::cin, line)) std::cerr << '\n';
  return line;
}

// Ctrl-C must not leave the terminal without its echo.
void RestoreEchoAndDie(int signal) {
  if (termios terminal{}; tcgetattr(STDIN_FILENO, &terminal) == 0) {
    terminal.c_lflag |= ECHO;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal);
  }
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

absl::StatusOr<std::string> AskForHiddenLine(absl::string_view prompt) {
  termios shown{};
  if (tcgetattr(STDIN_FILENO, &shown) != 0) return absl::ErrnoToStatus(errno, "cannot hide input");
  termios hidden = shown;
  hidden.c_lflag = (hidden.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
  const auto previous_handler = std::signal(SIGINT, RestoreEchoAndDie);
  tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
  std::string line = AskForLine(prompt);
  tcsetattr(STDIN_FILENO, TCSANOW, &shown);
  static_cast<void>(std::signal(SIGINT, previous_handler));
  return line;
}

}  // namespace

bool CanPrompt() { return isatty(STDIN_FILENO) == 1 && isatty(STDERR_FILENO) == 1; }

bool PromptYesOrNo(absl::string_view question) {
  const std::string answer = absl::AsciiStrToLower(
      absl::StripAsciiWhitespace(AskForLine(std::string(question) + " [y/N] ")));
  return answer == "y" || answer == "yes";
}

absl::StatusOr<std::string> PromptForSecret(absl::string_view label) {
  constexpr size_t kLongestSecret = 4096;
  ASSIGN_OR_RETURN(const std::string secret, isatty(STDIN_FILENO) == 1
                                                 ? AskForHiddenLine(std::string(label) + ": ")
                                                 : ReadFile("-", kLongestSecret));
  return std::string(absl::StripAsciiWhitespace(WithoutByteOrderMark(secret)));
}

}  // namespace serin::cli

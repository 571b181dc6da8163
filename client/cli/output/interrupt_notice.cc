#include "client/cli/output/interrupt_notice.h"

#include <unistd.h>

#include <csignal>
#include <string>

#include "absl/strings/str_cat.h"

#include "client/cli/output/printable.h"

namespace serin::cli {
namespace {

constexpr std::array kStopSignals{SIGINT, SIGTERM};

// Written only while no handler is set.
std::string notice_text;

void PrintNoticeAndExit(int signal) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, notice_text.data(), notice_text.size());
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

InterruptNotice::InterruptNotice(absl::string_view line) {
  notice_text = absl::StrCat(isatty(STDERR_FILENO) == 1 ? "\n" : "", PrintableLine(line), "\n");
  for (size_t i = 0; i < kStopSignals.size(); ++i) {
    // A signal that the shell has set to be ignored stays so.
    previous_handlers_[i] = std::signal(kStopSignals[i], SIG_IGN);
    if (previous_handlers_[i] == SIG_IGN) continue;
    static_cast<void>(std::signal(kStopSignals[i], PrintNoticeAndExit));
  }
}

InterruptNotice::~InterruptNotice() {
  for (size_t i = 0; i < kStopSignals.size(); ++i) {
    static_cast<void>(std::signal(kStopSignals[i], previous_handlers_[i]));
  }
}

}  // namespace serin::cli

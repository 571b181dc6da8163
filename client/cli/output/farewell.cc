#include "client/cli/output/farewell.h"

#include <unistd.h>

#include <csignal>
#include <string>

#include "absl/strings/str_cat.h"

#include "client/cli/output/printable.h"

namespace serin::cli {
namespace {

constexpr std::array kFarewellSignals{SIGINT, SIGTERM};

// Written only while no handler is set.
std::string farewell_text;

void SayFarewellAndDie(int signal) {
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, farewell_text.data(), farewell_text.size());
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

Farewell::Farewell(absl::string_view line) {
  farewell_text = absl::StrCat(isatty(STDERR_FILENO) == 1 ? "\n" : "", PrintableLine(line), "\n");
  for (size_t i = 0; i < kFarewellSignals.size(); ++i) {
    // A signal that the shell has set to be ignored stays so.
    previous_handlers_[i] = std::signal(kFarewellSignals[i], SIG_IGN);
    if (previous_handlers_[i] == SIG_IGN) continue;
    static_cast<void>(std::signal(kFarewellSignals[i], SayFarewellAndDie));
  }
}

Farewell::~Farewell() {
  for (size_t i = 0; i < kFarewellSignals.size(); ++i) {
    static_cast<void>(std::signal(kFarewellSignals[i], previous_handlers_[i]));
  }
}

}  // namespace serin::cli

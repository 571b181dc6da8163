#include "client/cli/input/command_start.h"

#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "common/base/files.h"

namespace serin::cli {

absl::Time CommandStart() {
  // A shell may run other commands and then become this one, so its own start is too early.
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  const bool was_shell = children.ru_minflt > 0;

  // In proc_pid_stat(5), `starttime` is the 20th field after the name, which may hold spaces.
  constexpr size_t kStartField = 19;
  const std::string stat = files::ReadFile("/proc/self/stat").value_or("");
  const std::vector<std::string> fields =
      absl::StrSplit(stat.substr(stat.rfind(')') + 1), ' ', absl::SkipEmpty());
  int64_t ticks = 0;
  if (was_shell || fields.size() <= kStartField || !absl::SimpleAtoi(fields[kStartField], &ticks)) {
    // All that is known then is how long it has computed.
    return absl::Now() - absl::Seconds(std::clock()) / CLOCKS_PER_SEC;
  }
  timespec uptime{};
  clock_gettime(CLOCK_BOOTTIME, &uptime);
  // The end of that tick, so that a command which has ended before never seems to overlap.
  const absl::Duration after_boot = absl::Seconds(ticks + 1) / sysconf(_SC_CLK_TCK);
  return absl::Now() - (absl::DurationFromTimespec(uptime) - after_boot);
}

}  // namespace serin::cli

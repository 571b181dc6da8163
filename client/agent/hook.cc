#include "client/agent/hook.h"

#include <sysexits.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "client/agent/output_tail.h"
#include "client/cpp/settings.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/process.h"

namespace serin::agent {
namespace {

constexpr Reason kHookFailed{absl::StatusCode::kFailedPrecondition, "HOOK_FAILED"};
constexpr Reason kHookCannotRun{absl::StatusCode::kUnavailable, "HOOK_CANNOT_RUN"};
// The shell's exit codes for a command that it cannot run or cannot find.
constexpr std::array kCannotRunCodes{126, 127};

absl::StatusOr<Process> StartWritingTo(const files::Descriptor& output,
                                       const ProcessSpec& command) {
  ASSIGN_OR_RETURN(const files::Descriptor input, files::MemoryFile());
  return Process::Start(command, input, output, output);
}

// Nothing if the time runs out.
std::optional<int> ReadUntilExit(Process& process, OutputTail& output, absl::Duration time_limit) {
  const auto left = [&, start = std::chrono::steady_clock::now()] {
    return time_limit - absl::FromChrono(std::chrono::steady_clock::now() - start);
  };
  while (!process.ExitCode() && left() > absl::ZeroDuration() &&
         output.Read(absl::Milliseconds(20))) {
  }
  return process.WaitForExit(left());
}

}  // namespace

absl::Status Hook::Run(const std::filesystem::path& file) const {
  if (command.empty()) return absl::OkStatus();
  const std::string script = absl::StrReplaceAll(command, {{"{}", ShellWord(file.native())}});
  ProcessSpec shell{.arguments = {"/bin/sh", "-c", script}};
  // Process would withhold these along with Serin's secrets, but `pg_ctl reload` needs them.
  for (const auto& [variable, value] : sdk::ProcessVariables()) {
    if (absl::StartsWith(variable, "PG")) shell.environment[variable] = value;
  }
  ASSIGN_OR_RETURN(OutputTail output, OutputTail::Open());
  ASSIGN_OR_RETURN(Process process, StartWritingTo(output.TakeWriter(), shell));
  const std::optional<int> exit_code = ReadUntilExit(process, output, time_limit);
  process.Kill();
  const std::string written = output.Finish();
  if (exit_code == 0) return absl::OkStatus();
  const std::string how = exit_code ? DescribeExit(*exit_code)
                                    : "did not finish in " + absl::FormatDuration(time_limit);
  const std::string message = absl::StrCat(name, " ", how, LastLines(written));
  if (exit_code == EX_TEMPFAIL) return absl::UnavailableError(message);
  return Error(std::ranges::count(kCannotRunCodes, exit_code) > 0 ? kHookCannotRun : kHookFailed,
               message);
}

absl::Status CannotRunAsRejection(const absl::Status& failure) {
  return HasReason(failure, kHookCannotRun) ? Error(kHookFailed, failure.message()) : failure;
}

bool IsRejection(const absl::Status& failure) { return HasReason(failure, kHookFailed); }

}  // namespace serin::agent

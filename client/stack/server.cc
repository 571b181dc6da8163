#include "client/stack/server.h"

#include <fcntl.h>

#include "absl/strings/str_cat.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"

namespace serin::stack {
namespace {

// Long enough for crash recovery or a migration on a busy machine.
constexpr absl::Duration kStartTimeout = absl::Minutes(2);
constexpr absl::Duration kStopTimeout = absl::Seconds(20);

}  // namespace

absl::Status Server::Launch() {
  if (IsRunning()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const files::Descriptor input, files::OpenFile("/dev/null", O_RDONLY));
  ASSIGN_OR_RETURN(const files::Descriptor output,
                   files::OpenFile(log(), O_WRONLY | O_CREAT | O_APPEND));
  log_size_at_launch_ = lseek(output.get(), 0, SEEK_END);
  absl::StatusOr<Process> process = Process::Start(definition_.command, input, output, output);
  if (!process.ok()) return Prefixed(absl::StrCat(name(), " did not start"), process.status());
  process_.emplace(*std::move(process));
  return absl::OkStatus();
}

absl::Status Server::WaitUntilReady() {
  bool ready = false;
  const auto settled = [&] {
    ready = IsReady();
    return ready || !IsRunning() || StopRequested();
  };
  WaitUntil(settled, kStartTimeout);
  if (ready) return absl::OkStatus();
  RETURN_IF_ERROR(CheckNotStopped());
  if (const std::optional<int> exit_code = ExitCode()) {
    return FailedToStart(DescribeExit(*exit_code));
  }
  return FailedToStart(absl::StrCat("was not ready after ", absl::FormatDuration(kStartTimeout)));
}

absl::Status Server::FailedToStart(absl::string_view how) const {
  const std::string all_runs = files::ReadFile(log()).value_or("");
  return absl::UnavailableError(
      absl::StrCat(name(), " did not start: it ", how, "; its log is ", files::QuotePath(log()),
                   LastLines(absl::ClippedSubstr(all_runs, log_size_at_launch_))));
}

bool Server::IsRunning() { return process_ && !process_->ExitCode(); }

bool Server::IsReady() { return IsRunning() && definition_.is_ready(process_->id()); }

std::optional<int> Server::ExitCode() { return process_ ? process_->ExitCode() : std::nullopt; }

void Server::Stop() {
  if (!process_) return;
  process_->Signal(definition_.stop_signal);
  // A suspended process would never see the request.
  process_->Signal(SIGCONT);
  if (!process_->WaitForExit(kStopTimeout)) process_->Kill();
}

void Server::Kill() {
  if (process_) process_->Kill();
}

void Server::Signal(int signal) {
  if (process_) process_->Signal(signal);
}

}  // namespace serin::stack

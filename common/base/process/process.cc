#include "common/base/process/process.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/waiting.h"
#include "common/base/quote.h"

namespace serin {
namespace {

constexpr int kSignalExitBase = 128;

// What become a child's descriptors 0 to 3. The last may be missing.
using ChildDescriptors = std::array<int, 4>;
constexpr int kFirstUnusedDescriptor = 4;

std::vector<std::string> EnvironmentFor(const ProcessSpec& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const absl::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (absl::StartsWith(name, "SERIN_") || absl::StartsWith(name, "PG")) continue;
    if (!command.environment.contains(name)) entries.emplace_back(text);
  }
  for (const auto& [name, value] : command.environment) {
    entries.push_back(absl::StrCat(name, "=", value));
  }
  return entries;
}

// The lock belongs to the descriptor, so it lasts while any process that inherited it lives.
absl::StatusOr<files::Descriptor> BorrowDirectory(const std::filesystem::path& path) {
  if (path.empty()) return files::Descriptor();
  ASSIGN_OR_RETURN(files::Descriptor directory, files::OpenFile(path, O_RDONLY | O_DIRECTORY));
  const auto lock = [&] { return flock(directory.get(), LOCK_EX | LOCK_NB) == 0; };
  if (!WaitUntil(lock, absl::Seconds(10))) {
    return absl::UnavailableError(
        absl::StrCat("processes of an earlier run still use ", files::QuotePath(path)));
  }
  return directory;
}

// Runs between fork and exec, where nothing may allocate or lock. Sets errno on failure.
bool PrepareChild(const ProcessSpec& command, ChildDescriptors descriptors, pid_t parent) {
  // Move them out of the way first: one's number may be another's destination.
  for (int& descriptor : descriptors) {
    if (descriptor < 0) continue;
    descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, kFirstUnusedDescriptor);
    if (descriptor < 0) return false;
  }
  for (int number = 0; number < kFirstUnusedDescriptor; ++number) {
    if (descriptors[number] < 0) {
      close(number);
    } else if (dup2(descriptors[number], number) < 0) {
      return false;
    }
  }
  close_range(kFirstUnusedDescriptor, ~0U, CLOSE_RANGE_CLOEXEC);

  for (int signal = 1; signal < NSIG; ++signal) static_cast<void>(std::signal(signal, SIG_DFL));
  sigset_t none;
  sigemptyset(&none);
  if (sigprocmask(SIG_SETMASK, &none, nullptr) != 0 || setpgid(0, 0) != 0) return false;

  const std::filesystem::path& directory = command.working_directory;
  if (!directory.empty() && chdir(directory.c_str()) != 0) return false;
  if (const std::optional<UnixAccount>& account = command.account) {
    if (setgroups(0, nullptr) != 0 || setgid(account->group) != 0 || setuid(account->user) != 0) {
      return false;
    }
  }
  // Last, because changing account clears it. The parent may have died before it was set.
  return prctl(PR_SET_PDEATHSIG, command.orphan_signal) == 0 && getppid() == parent;
}

}  // namespace

absl::StatusOr<Process> Process::Start(const ProcessSpec& command, const files::Descriptor& input,
                                       const files::Descriptor& output,
                                       const files::Descriptor& errors) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = EnvironmentFor(command);
  const std::vector<char*> argv = NullTerminated(arguments);
  const std::vector<char*> envp = NullTerminated(environment);
  const std::string& program = command.arguments.at(0);
  ASSIGN_OR_RETURN(const files::Descriptor lent, BorrowDirectory(command.lent_directory));

  // Carries the child's errno, or is closed by a successful exec.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return files::FileError(errno, "run", program);
  const files::Descriptor failure_reader(ends[0]);
  files::Descriptor failure_writer(ends[1]);
  failure_writer = files::Descriptor(fcntl(ends[1], F_DUPFD_CLOEXEC, kFirstUnusedDescriptor));

  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) return files::FileError(errno, "run", program);
  if (child == 0) {
    if (PrepareChild(command, {input.get(), output.get(), errors.get(), lent.get()}, parent)) {
      execvpe(program.c_str(), argv.data(), envp.data());
    }
    const int error = errno;
    std::ignore = write(failure_writer.get(), &error, sizeof error);
    _exit(EXIT_FAILURE);
  }

  Process process(child);
  failure_writer = files::Descriptor();
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure_reader.get(), &error, sizeof error)) > 0) {
    return files::FileError(error, "run", program);
  }
  return process;
}

void Process::Reap(int wait_options) {
  if (id_ == 0 || exit_code_) return;
  int status = 0;
  const pid_t reaped = TEMP_FAILURE_RETRY(waitpid(id_, &status, wait_options));
  if (reaped == 0) return;
  if (reaped < 0) {
    exit_code_ = EXIT_FAILURE;
  } else {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalExitBase + WTERMSIG(status);
  }
}

std::optional<int> Process::ExitCode() {
  Reap(WNOHANG);
  return exit_code_;
}

std::optional<int> Process::WaitForExit(absl::Duration timeout) {
  WaitUntil([this] { return ExitCode().has_value(); }, timeout);
  return exit_code_;
}

void Process::Signal(int signal) {
  if (id_ == 0 || ExitCode()) return;
  kill(id_, signal);
  if (signal != SIGSTOP) return;
  // Until its last thread has stopped, the process could still answer a call.
  siginfo_t ignored{};
  waitid(P_PID, static_cast<id_t>(id_), &ignored, WSTOPPED | WEXITED | WNOWAIT);
}

void Process::Kill() {
  if (id_ == 0 || ExitCode()) return;
  kill(-id_, SIGKILL);
  // In case it has moved to another group.
  kill(id_, SIGKILL);
  Reap(/*wait_options=*/0);
}

std::vector<char*> NullTerminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string ShellWord(absl::string_view text) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("_-./:@", c);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", R"('\'')"}}), "'");
}

std::string DescribeExit(int exit_code) {
  return exit_code > kSignalExitBase
             ? absl::StrCat("was killed by signal ", exit_code - kSignalExitBase)
             : absl::StrCat("exited with code ", exit_code);
}

std::string LastLines(absl::string_view output, size_t count) {
  const std::vector<absl::string_view> lines = absl::StrSplit(output, '\n', absl::SkipWhitespace());
  std::string text;
  for (size_t i = lines.size() - std::min(count, lines.size()); i < lines.size(); ++i) {
    absl::StrAppend(&text, "\n    ", Shorten(lines[i], 1000));
  }
  return text;
}

absl::StatusOr<std::string> RunToEnd(const ProcessSpec& command, absl::string_view input) {
  ASSIGN_OR_RETURN(const files::Descriptor input_file, files::MemoryFile(input));
  ASSIGN_OR_RETURN(const files::Descriptor output_file, files::MemoryFile());
  ASSIGN_OR_RETURN(Process process, Process::Start(command, input_file, output_file, output_file));
  const std::optional<int> exit_code = process.WaitForExit(absl::Minutes(5));
  ASSIGN_OR_RETURN(std::string output, files::ReadFile(output_file));
  if (exit_code == 0) return output;
  return absl::InternalError(absl::StrCat(files::QuotePath(command.arguments.front()), " ",
                                          exit_code ? DescribeExit(*exit_code) : "did not finish",
                                          LastLines(output)));
}

}  // namespace serin

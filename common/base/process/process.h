#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/base/descriptor.h"

namespace serin {

struct UnixAccount {
  uid_t user = 0;
  gid_t group = 0;
};

// Where a child finds its `ProcessSpec::lent_directory`.
inline constexpr const char* kLentDirectory = "/proc/self/fd/3";

// What to run. No shell is involved.
struct ProcessSpec {
  // The first is the program: a path, or a name to look for on PATH.
  std::vector<std::string> arguments;
  // Laid over our own variables. SERIN_* and PG* ones are not inherited, since they describe
  // whatever installation the user last worked with.
  std::map<std::string, std::string> environment;
  // Empty for our own.
  std::filesystem::path working_directory;
  // Who to run as. Only root can set it.
  std::optional<UnixAccount> account;
  // A directory that the child reaches as kLentDirectory, even if its account may not enter the
  // directories above. One child has it at a time: starting waits until the previous child and all
  // its descendants have exited.
  std::filesystem::path lent_directory;
  // What the kernel sends the child if we die first.
  int orphan_signal = SIGKILL;
};

// A child process, in a process group of its own so that Ctrl-C reaches only us. It outlives
// neither this object nor the thread that started it. Not thread-safe.
class Process {
 public:
  static absl::StatusOr<Process> Start(const ProcessSpec& command, const files::Descriptor& input,
                                       const files::Descriptor& output,
                                       const files::Descriptor& errors);

  Process(Process&& other) noexcept
      : id_(std::exchange(other.id_, 0)), exit_code_(other.exit_code_) {}
  ~Process() { Kill(); }

  pid_t id() const { return id_; }

  // Nothing while it runs. As in a shell, 128 + N stands for death by signal N.
  std::optional<int> ExitCode();
  std::optional<int> WaitForExit(absl::Duration timeout);

  // Signal and Kill do nothing once the process has ended. Kill also ends its group, and waits.
  void Signal(int signal);
  void Kill();

 private:
  explicit Process(pid_t id) : id_(id) {}

  void Reap(int wait_options);

  pid_t id_;
  std::optional<int> exit_code_;
};

// `texts` in the form that exec takes.
std::vector<char*> NullTerminated(std::vector<std::string>& texts);

// `text` as one word that a POSIX shell takes literally.
std::string ShellWord(absl::string_view text);

// "exited with code 1" or "was killed by signal 9".
std::string DescribeExit(int exit_code);

// The end of what a program wrote, indented for use in a message.
std::string LastLines(absl::string_view output, size_t count = 12);

// Runs `command` to its end and returns what it wrote. A failure comes with its last lines.
absl::StatusOr<std::string> RunToEnd(const ProcessSpec& command, absl::string_view input = "");

}  // namespace serin

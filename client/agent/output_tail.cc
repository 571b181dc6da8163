#include "client/agent/output_tail.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/process.h"

namespace serin::agent {
namespace {

// Within what a rejection's reason may hold.
constexpr size_t kTailBytes = 3000;
// A whole pipe's worth.
constexpr size_t kReadBytes = size_t{64} * 1024;

// Closing the pipe would kill a daemon that a command has started, at its next write. This reader
// outlives the agent, and ends with the last writer.
absl::Status DiscardTheRest(const files::Descriptor& reader) {
  ASSIGN_OR_RETURN(const files::Descriptor nowhere, files::OpenFile("/dev/null", O_WRONLY));
  const ProcessSpec discard{.arguments = {"/bin/sh", "-c", "exec 3<&0; cat <&3 &"}};
  ASSIGN_OR_RETURN(Process shell, Process::Start(discard, reader, nowhere, nowhere));
  shell.WaitForExit(absl::Seconds(10));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OutputTail> OutputTail::Open() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "cannot make a pipe");
  OutputTail output;
  output.reader_ = files::Descriptor(ends[0]);
  output.writer_ = files::Descriptor(ends[1]);
  return output;
}

bool OutputTail::Read(absl::Duration timeout) {
  pollfd readable{.fd = reader_.get(), .events = POLLIN};
  if (poll(&readable, 1, static_cast<int>(absl::ToInt64Milliseconds(timeout))) <= 0) return true;
  std::array<char, kReadBytes> bytes{};
  const ssize_t count = TEMP_FAILURE_RETRY(read(reader_.get(), bytes.data(), bytes.size()));
  if (count <= 0) return false;
  tail_.append(bytes.data(), count);
  if (tail_.size() > kTailBytes) tail_.erase(0, tail_.size() - kTailBytes);
  return true;
}

std::string OutputTail::Finish() {
  // Once for what is left, and once to see whether that was all.
  Read(absl::ZeroDuration());
  if (Read(absl::ZeroDuration())) DiscardTheRest(reader_).IgnoreError();
  return std::move(tail_);
}

}  // namespace serin::agent

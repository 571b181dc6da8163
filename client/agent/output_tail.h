#pragma once

#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/base/descriptor.h"

namespace serin::agent {

// A pipe for a command's output, which keeps only the end of what goes through it.
class OutputTail {
 public:
  static absl::StatusOr<OutputTail> Open();

  // The pipe's write end, for the command. Call it once.
  files::Descriptor TakeWriter() { return std::move(writer_); }

  // Takes in what has been written, waiting up to `timeout` for some. False once nobody can write.
  bool Read(absl::Duration timeout);

  // Call it once the command has ended. What it left running may go on writing, to nowhere.
  std::string Finish();

 private:
  files::Descriptor reader_;
  files::Descriptor writer_;
  std::string tail_;
};

}  // namespace serin::agent

#pragma once

#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"

#include "common/net/tls/validated_copy.h"

namespace serin::tls {

// The CA bundle by which a service verifies the others. One thread may reload while others read.
class Authorities {
 public:
  explicit Authorities(std::string path) : path_(std::move(path)) {}

  // Reads the file, and returns whether it had changed. One that cannot be used changes nothing.
  // Errors name the flag.
  absl::StatusOr<bool> Reload();

  // The last usable text. Null until a Reload has succeeded.
  std::shared_ptr<const std::string> current() const;
  // A file with the current bundle, for calls to other services.
  std::string validated_path() const { return validated_.path(); }

 private:
  const std::string path_;
  ValidatedCopy validated_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<const std::string> current_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::tls

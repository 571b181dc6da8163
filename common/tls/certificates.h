#pragma once

#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming): Boost's name.
}  // namespace boost::asio::ssl

namespace serin::tls {

// Either the paths of PEM files or what they hold. `authorities` may be empty.
struct Pems {
  std::string chain;
  std::string key;
  std::string authorities;

  bool operator==(const Pems&) const = default;
};

// A certificate and a key that are known to belong together.
struct Identity {
  Pems texts;
  absl::Time expire_time;
  std::shared_ptr<boost::asio::ssl::context> server_context;
};

// What a service's listeners show to each new connection. Thread-safe.
class Certificates {
 public:
  explicit Certificates(Pems paths) : paths_(std::move(paths)) {}

  // Reads the files, and returns whether they had changed. Files that cannot be used, as halfway
  // through a renewal, change nothing. Errors name the flag.
  absl::StatusOr<bool> Reload();

  // Null until a Reload has succeeded.
  std::shared_ptr<const Identity> current() const;

 private:
  const Pems paths_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<const Identity> current_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::tls

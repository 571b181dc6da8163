#pragma once

#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/net/tls/validated_copy.h"

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming): Boost's name.
}  // namespace boost::asio::ssl

namespace serin::tls {

// Either the paths of PEM files or what they hold.
struct Pems {
  std::string chain;
  std::string key;

  bool operator==(const Pems&) const = default;
};

// A certificate chain and a private key that are known to match.
struct KeyPair {
  Pems texts;
  // The earliest expiry in the chain.
  absl::Time expire_time;
  std::shared_ptr<boost::asio::ssl::context> server_context;
};

// A service's own certificate and private key, which can be renewed while it runs. One thread may
// reload while others read.
class Certificates {
 public:
  explicit Certificates(Pems paths) : paths_(std::move(paths)) {}

  // Reads the files, and returns whether they had changed. Files that cannot be used, as halfway
  // through a renewal, change nothing. Errors name the flag.
  absl::StatusOr<bool> Reload();

  // Null until a Reload has succeeded.
  std::shared_ptr<const KeyPair> current() const;

  // Files with the current pair, for calls to other services.
  std::string validated_chain_path() const { return validated_chain_.path(); }
  std::string validated_key_path() const { return validated_key_.path(); }

 private:
  const Pems paths_;
  ValidatedCopy validated_chain_;
  ValidatedCopy validated_key_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<const KeyPair> current_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::tls

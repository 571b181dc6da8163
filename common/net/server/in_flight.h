#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/base/runtime/fair_semaphore.h"
#include "common/net/server/refusals.h"

namespace serin::net {

// Bounds what the calls in progress can take of a service's threads and memory, in all and for
// each user. Past a limit it answers OVERLOADED. docs/reference/limits.md gives the numbers.
// Thread-safe.
class InFlight {
 public:
  // Null if the call is too small to count.
  using Permit = std::unique_ptr<FairSemaphore::Permit>;

  static constexpr size_t kSmallBytes = size_t{64} << 10;
  // More than the calls that can be admitted or waiting, so that some are left to authenticate.
  static constexpr int kThreads = 2048;

  absl::StatusOr<Permit> AdmitCall(const std::string& user, bool urgent);
  // Reserves memory for a request. Call it before the request is read.
  absl::StatusOr<Permit> AwaitBytes(const std::string& user, size_t bytes, absl::Time deadline);
  // Reserves memory for a request's parsed objects, where two bytes can become a hundred.
  absl::StatusOr<Permit> AwaitParts(const std::string& user, size_t parts, absl::Time deadline);
  // A slot for reading a request that should be small, but does not say how large it is.
  absl::StatusOr<Permit> AwaitReadSlot(const std::string& user, bool urgent, absl::Time deadline);
  // A slot for fetching and converting a reply that may be large.
  absl::StatusOr<Permit> AwaitReplySlot(const std::string& user, absl::Time deadline);

 private:
  absl::StatusOr<Permit> Await(FairSemaphore& room, const std::string& user, size_t units,
                               absl::Time deadline);
  absl::Status Refuse(absl::string_view what) const;

  const metrics::Counter refusals_ = RefusalsAt("calls");
  FairSemaphore calls_{1024, 512};
  FairSemaphore urgent_calls_{256, 64};
  FairSemaphore waiters_{512, 256};
  FairSemaphore bytes_{size_t{64} << 20, size_t{32} << 20};
  FairSemaphore parts_{2'500'000, 2'000'000};
  FairSemaphore reads_{kThreads, 2};
  FairSemaphore urgent_reads_{kThreads, 1};
  FairSemaphore replies_{8, 4};
};

}  // namespace serin::net

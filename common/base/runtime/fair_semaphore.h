#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace serin::net {

// A semaphore of which no tenant holds more than a share. Each tenant's callers are served in
// order, and among tenants the one that holds least goes first. Thread-safe.
class FairSemaphore {
 public:
  // Gives its units back when it is destroyed. It must not outlive the semaphore.
  class Permit {
   public:
    Permit(FairSemaphore& semaphore, std::string tenant, size_t units)
        : semaphore_(semaphore), tenant_(std::move(tenant)), units_(units) {}
    Permit(const Permit&) = delete;
    Permit& operator=(const Permit&) = delete;
    ~Permit() { ShrinkTo(0); }

    size_t units() const { return units_; }
    // Gives back whatever it has beyond `units`.
    void ShrinkTo(size_t units);

   private:
    FairSemaphore& semaphore_;
    const std::string tenant_;
    size_t units_;
  };

  FairSemaphore(size_t capacity, size_t share) : share_(share), free_(capacity) {}

  // Null if `deadline` comes first. A request for more than a share is cut to one share.
  std::unique_ptr<Permit> Acquire(const std::string& tenant, size_t units, absl::Time deadline);
  std::unique_ptr<Permit> TryAcquire(const std::string& tenant, size_t units) {
    return Acquire(tenant, units, absl::InfinitePast());
  }

  size_t waiting() const;

 private:
  struct Waiter {
    size_t units = 0;
    uint64_t ticket = 0;
    bool granted = false;
    absl::CondVar woken;
  };

  struct Tenant {
    size_t held = 0;
    std::list<Waiter*> waiters;
  };

  void Release(const std::string& tenant, size_t units);
  // Serves every waiter whose turn has come, and forgets the tenants that are idle.
  void Grant() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Tenant* NextTenant() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const size_t share_;
  mutable absl::Mutex mutex_;
  size_t free_ ABSL_GUARDED_BY(mutex_);
  uint64_t last_ticket_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, Tenant> tenants_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::net

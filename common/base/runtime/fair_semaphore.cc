#include "common/base/runtime/fair_semaphore.h"

#include <algorithm>
#include <utility>

namespace serin::net {

void FairSemaphore::Permit::ShrinkTo(size_t units) {
  if (units < units_) semaphore_.Release(tenant_, std::exchange(units_, units) - units);
}

std::unique_ptr<FairSemaphore::Permit> FairSemaphore::Acquire(const std::string& tenant,
                                                              size_t units, absl::Time deadline) {
  Waiter waiter{.units = std::min(units, share_)};
  const absl::MutexLock lock(&mutex_);
  waiter.ticket = ++last_ticket_;
  tenants_[tenant].waiters.push_back(&waiter);
  Grant();
  for (bool late = deadline == absl::InfinitePast(); !waiter.granted && !late;) {
    late = waiter.woken.WaitWithDeadline(&mutex_, deadline);
  }
  if (waiter.granted) return std::make_unique<Permit>(*this, tenant, waiter.units);
  tenants_[tenant].waiters.remove(&waiter);
  Grant();
  return nullptr;
}

size_t FairSemaphore::waiting() const {
  const absl::MutexLock lock(&mutex_);
  size_t count = 0;
  for (const auto& [name, tenant] : tenants_) count += tenant.waiters.size();
  return count;
}

void FairSemaphore::Release(const std::string& tenant, size_t units) {
  const absl::MutexLock lock(&mutex_);
  tenants_[tenant].held -= units;
  free_ += units;
  Grant();
}

FairSemaphore::Tenant* FairSemaphore::NextTenant() {
  const auto rank = [](const Tenant& t) { return std::pair(t.held, t.waiters.front()->ticket); };
  Tenant* next = nullptr;
  for (auto& [name, tenant] : tenants_) {
    if (tenant.waiters.empty() || tenant.held + tenant.waiters.front()->units > share_) continue;
    if (next == nullptr || rank(tenant) < rank(*next)) next = &tenant;
  }
  return next;
}

void FairSemaphore::Grant() {
  // Nobody passes a waiter that does not fit yet, or small ones could starve a large one.
  for (Tenant* next = NextTenant(); next != nullptr && next->waiters.front()->units <= free_;
       next = NextTenant()) {
    Waiter& waiter = *next->waiters.front();
    next->waiters.pop_front();
    next->held += waiter.units;
    free_ -= waiter.units;
    waiter.granted = true;
    waiter.woken.Signal();
  }
  std::erase_if(tenants_, [](const auto& named) {
    return named.second.held == 0 && named.second.waiters.empty();
  });
}

}  // namespace serin::net

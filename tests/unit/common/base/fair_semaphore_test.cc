#include "common/base/runtime/fair_semaphore.h"

#include <future>

#include "gtest/gtest.h"

namespace serin::net {
namespace {

// Returns once it is in the queue.
std::future<std::unique_ptr<FairSemaphore::Permit>> Queue(FairSemaphore& semaphore,
                                                          const std::string& tenant, size_t units) {
  const size_t before = semaphore.waiting();
  auto permit = std::async(std::launch::async, [&semaphore, tenant, units] {
    return semaphore.Acquire(tenant, units, absl::InfiniteFuture());
  });
  while (semaphore.waiting() == before) std::this_thread::yield();
  return permit;
}

TEST(FairSemaphoreTest, NoTenantGetsMoreThanItsShare) {
  FairSemaphore semaphore(/*capacity=*/3, /*share=*/2);
  const auto most = semaphore.TryAcquire("noisy", 100);

  EXPECT_EQ(most->units(), 2);
  EXPECT_EQ(semaphore.TryAcquire("noisy", 1), nullptr);
  EXPECT_EQ(semaphore.TryAcquire("quiet", 2), nullptr);
  EXPECT_NE(semaphore.TryAcquire("quiet", 1), nullptr);
  most->ShrinkTo(1);
  EXPECT_NE(semaphore.TryAcquire("quiet", 2), nullptr);
}

TEST(FairSemaphoreTest, TheTenantThatHoldsLeastGoesFirst) {
  FairSemaphore semaphore(2, 2);
  auto held = semaphore.TryAcquire("noisy", 2);
  auto noisy = Queue(semaphore, "noisy", 1);
  auto quiet = Queue(semaphore, "quiet", 1);

  held->ShrinkTo(1);

  auto first = quiet.get();
  EXPECT_EQ(semaphore.waiting(), 1);
  first.reset();
  EXPECT_NE(noisy.get(), nullptr);
}

TEST(FairSemaphoreTest, SmallCallersDoNotPassALargeOneThatWaits) {
  FairSemaphore semaphore(2, 2);
  auto held = semaphore.TryAcquire("first", 1);
  auto large = Queue(semaphore, "large", 2);

  EXPECT_EQ(semaphore.TryAcquire("small", 1), nullptr);
  held.reset();
  EXPECT_EQ(large.get()->units(), 2);
}

}  // namespace
}  // namespace serin::net

#include "admin-service/rollout/engine/engine.h"

#include <utility>

#include "absl/time/clock.h"

#include "admin-service/rollout/engine/lease_store.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

constexpr int kEngineThreads = 4;

}  // namespace

Engine::Engine(db::Database& database, const StageRegistry& registry, std::string holder)
    : pool_(database, {.size = kEngineThreads + 1, .urgent = true}),
      registry_(registry),
      holder_(std::move(holder)) {}

Engine::~Engine() {
  if (drivers_.empty()) return;
  // If this fails, the leases run out by themselves.
  pool_
      .Transact(db::Access::kWrite, absl::Now() + absl::Seconds(1),
                [this](db::Transaction& tx) { return ExpireLeasesOf(tx, holder_); })
      .IgnoreError();
}

WorkQueue Engine::queue() {
  return {.name = kRolloutQueue,
          .pool = pool_,
          .claim = std::bind_front(&Engine::Claim, this),
          .claim_access = db::Access::kSnapshot,
          .threads = kEngineThreads,
          .claim_timeout = absl::Seconds(3),
          // A claim reads every lease, so there must not be one for each tick.
          .claim_gap = absl::Milliseconds(20)};
}

absl::StatusOr<DueWork> Engine::Claim(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const std::vector<LeaseOffer> offers, ListLeaseOffers(tx, holder_));
  ASSIGN_OR_RETURN(DueWork work, NothingDueUntil(tx, kNextOfferTime, {holder_}));
  auto retired = std::exchange(drivers_, {});
  for (const auto& [id, due] : offers) {
    drivers_.insert(retired.extract(id));
    std::shared_ptr<Driver>& driver = drivers_[id];
    if (driver == nullptr) driver = std::make_shared<Driver>(pool_, registry_, holder_, id);
    if (due) work.jobs.push_back({id, [driver](const auto&) { return driver->RunDueTicks(); }});
  }
  if (retired.empty()) return work;
  // Destroying a driver waits for its outbound calls, so that is left to a job.
  work.jobs.push_back(
      {0, [retired = std::move(retired)](const auto&) { return absl::OkStatus(); }});
  return work;
}

}  // namespace serin::admin

#include "admin-service/rollout/engine/engine.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/time/clock.h"

#include "common/base/macros.h"
#include "common/base/runtime/log.h"

namespace serin::admin {
namespace {

constexpr int kWorkers = 4;
constexpr absl::Duration kBusyPoll = absl::Milliseconds(50);
constexpr absl::Duration kIdlePoll = absl::Milliseconds(200);
constexpr absl::Duration kPollTimeout = absl::Seconds(3);

}  // namespace

Engine::Engine(db::Database& database, const StageRegistry& registry, std::string holder)
    : pool_(database, {.size = kWorkers + 1, .urgent = true}),
      registry_(registry),
      holder_(std::move(holder)) {
  threads_.emplace_back([this] { Dispatch(); });
  for (int i = 0; i < kWorkers; ++i) threads_.emplace_back([this] { Work(); });
}

Engine::~Engine() {
  {
    const absl::MutexLock lock(&mutex_);
    stopping_ = true;
  }
  for (std::thread& thread : threads_) thread.join();
  if (drivers_.empty()) return;
  // If this fails, the leases run out by themselves.
  pool_
      .Transact(db::Access::kWrite, absl::Now() + absl::Seconds(1),
                [this](db::Transaction& tx) { return ExpireLeasesOf(tx, holder_); })
      .IgnoreError();
}

void Engine::Dispatch() {
  while (true) {
    std::vector<LeaseOffer> offers;
    const absl::Status status =
        pool_.Transact(db::Access::kSnapshot, absl::Now() + kPollTimeout,
                       [&](db::Transaction& tx) -> absl::Status {
                         ASSIGN_OR_RETURN(offers, ListLeaseOffers(tx, holder_));
                         return absl::OkStatus();
                       });
    // An unreachable database is in the log already, as the reason for not being ready.
    LOG_IF_EVERY_N(ERROR, !status.ok() && !absl::IsUnavailable(status), 100)
        << "cannot look for rollouts: " << status.message();
    std::vector<std::unique_ptr<Driver>> retired;
    const absl::MutexLock lock(&mutex_);
    if (status.ok()) retired = Assign(offers);
    if (mutex_.AwaitWithTimeout(absl::Condition(&stopping_),
                                offers.empty() ? kIdlePoll : kBusyPoll)) {
      return;
    }
  }
}

std::vector<std::unique_ptr<Driver>> Engine::Assign(const std::vector<LeaseOffer>& offers) {
  absl::flat_hash_set<int64_t> offered;
  for (const auto& [id, due] : offers) {
    offered.insert(id);
    DriverEntry& entry = drivers_[id];
    if (entry.driver == nullptr) {
      entry.driver = std::make_unique<Driver>(pool_, registry_, holder_, id);
    }
    if (due && !std::exchange(entry.busy, true)) queue_.push_back(id);
  }
  std::vector<std::unique_ptr<Driver>> retired;
  for (auto entry = drivers_.begin(); entry != drivers_.end();) {
    if (entry->second.busy || offered.contains(entry->first)) {
      ++entry;
    } else {
      retired.push_back(std::move(drivers_.extract(entry++).mapped().driver));
    }
  }
  return retired;
}

void Engine::Work() {
  while (true) {
    DriverEntry* entry = nullptr;
    {
      const absl::MutexLock lock(&mutex_, absl::Condition(this, &Engine::HasWorkOrStops));
      if (stopping_) return;
      entry = &drivers_.at(queue_.front());
      queue_.pop_front();
    }
    const absl::Status status = entry->driver->RunDueTicks();
    LOG_IF_EVERY_N(WARNING, !status.ok(), 20) << "a rollout must wait: " << status.message();
    const absl::MutexLock lock(&mutex_);
    entry->busy = false;
  }
}

}  // namespace serin::admin

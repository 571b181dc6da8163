#include "admin-service/core/workers.h"

#include <glog/logging.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"

#include "common/base/macros.h"

namespace serin::admin {
namespace {

constexpr const char* kWorkChannel = "serin_work";
// Bounds the delay of work that nothing announces, such as what a restore has held back.
constexpr absl::Duration kLongestWorkerSleep = absl::Seconds(1);
// For work that is due and cannot be claimed, as while another replica has it locked.
constexpr absl::Duration kBlockedWorkPause = absl::Milliseconds(50);
constexpr absl::Duration kFailedClaimPause = absl::Milliseconds(200);

}  // namespace

// The threads of one queue. Of those that are idle, one claims jobs for all.
class Workers::Runner {
 public:
  explicit Runner(WorkQueue queue) : queue_(std::move(queue)) {
    for (int i = 0; i < queue_.threads; ++i) threads_.emplace_back([this] { Work(); });
  }

  const std::string& name() const { return queue_.name; }

  void Wake() {
    const absl::MutexLock lock(&mutex_);
    woken_ = true;
  }

  void Stop() {
    stop_.request_stop();
    const absl::MutexLock lock(&mutex_);
    stopping_ = woken_ = true;
  }

 private:
  void Work() {
    while (std::optional<Job> job = AwaitJob()) {
      const absl::Status status = std::exchange(job->run, nullptr)(stop_.get_token());
      LOG_IF_EVERY_N(WARNING, !status.ok(), 20) << name() << " must wait: " << status.message();
      const absl::MutexLock lock(&mutex_);
      taken_ids_.erase(job->id);
      // The job may have made more work due, or changed when the next is.
      woken_ = true;
    }
  }

  // Unset once the service is stopping.
  std::optional<Job> AwaitJob() {
    const std::scoped_lock claimer(claimer_mutex_);
    for (absl::Duration sleep; waiting_.empty();) {
      {
        const absl::MutexLock lock(&mutex_);
        mutex_.AwaitWithTimeout(absl::Condition(&woken_), sleep);
        if (mutex_.AwaitWithDeadline(absl::Condition(&stopping_), next_claim_)) return std::nullopt;
        woken_ = false;
      }
      sleep = Claim();
    }
    if (stop_.stop_requested()) return std::nullopt;
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    return job;
  }

  // Returns how long to sleep if it has found nothing.
  absl::Duration Claim() {
    DueWork due;
    const absl::Status status =
        queue_.pool.Transact(queue_.claim_access, absl::Now() + queue_.claim_timeout,
                             [&](db::Transaction& tx) -> absl::Status {
                               ASSIGN_OR_RETURN(due, queue_.claim(tx));
                               return absl::OkStatus();
                             });
    next_claim_ = absl::Now() + queue_.claim_gap;
    // An unreachable database is in the log already, as the reason for not being ready.
    LOG_IF(ERROR, !status.ok() && !absl::IsUnavailable(status) && !absl::IsAborted(status) &&
                      status != last_status_)
        << "cannot look for " << name() << ": " << status.message();
    last_status_ = status;
    if (!status.ok()) return kFailedClaimPause;

    const absl::MutexLock lock(&mutex_);
    for (Job& job : due.jobs) {
      if (job.id == 0 || taken_ids_.insert(job.id).second) waiting_.push_back(std::move(job));
    }
    if (due.next_due <= absl::ZeroDuration()) return kBlockedWorkPause;
    return std::min(due.next_due, kLongestWorkerSleep);
  }

  const WorkQueue queue_;
  std::stop_source stop_;

  // Held by the idle thread whose turn it is to take or claim a job. Guards the next three.
  std::mutex claimer_mutex_;
  std::deque<Job> waiting_;
  absl::Time next_claim_ = absl::InfinitePast();
  absl::Status last_status_;

  absl::Mutex mutex_;
  bool woken_ ABSL_GUARDED_BY(mutex_) = false;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  absl::flat_hash_set<int64_t> taken_ids_ ABSL_GUARDED_BY(mutex_);
  // Last, so that they have ended before the rest goes.
  std::vector<std::jthread> threads_;
};

Workers::Workers(db::Database& database, std::vector<WorkQueue> queues) {
  for (WorkQueue& queue : queues) runners_.push_back(std::make_unique<Runner>(std::move(queue)));
  listener_.emplace(database, kWorkChannel, [this](const std::optional<std::string>& name) {
    for (const std::unique_ptr<Runner>& runner : runners_) {
      if (!name || name == runner->name()) runner->Wake();
    }
  });
}

Workers::~Workers() {
  for (const std::unique_ptr<Runner>& runner : runners_) runner->Stop();
}

WorkQueue Periodically(std::string name, db::Pool& pool, absl::Duration interval,
                       std::function<absl::Status(db::Transaction&)> work) {
  const auto claim = [work = std::move(work)](db::Transaction& tx) -> absl::StatusOr<DueWork> {
    RETURN_IF_ERROR(work(tx));
    return DueWork();
  };
  return {.name = std::move(name),
          .pool = pool,
          .claim = claim,
          .claim_timeout = absl::Seconds(10),
          .claim_gap = interval};
}

absl::Status WakeWorkers(db::Transaction& tx, const std::string& queue) {
  return tx.Execute("SELECT pg_notify($1, $2)", {kWorkChannel, queue});
}

absl::StatusOr<DueWork> NothingDueUntil(db::Transaction& tx, absl::string_view select_time,
                                        const std::vector<db::Param>& params) {
  const std::string sql = absl::StrCat("SELECT clock_timestamp() AS now, least((", select_time,
                                       "), now() + interval '1 hour') AS due");
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  return DueWork{.next_due = rows.at(0).Time("due") - rows.at(0).Time("now")};
}

}  // namespace serin::admin

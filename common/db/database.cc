#include "common/db/database.h"

#include <algorithm>
#include <chrono>

#include "absl/time/clock.h"

#include "common/base/error.h"

namespace serin::db {
namespace {

// How long to share the open connections after PostgreSQL has refused a new one.
constexpr absl::Duration kReopenPause = absl::Seconds(1);
// What a burst has opened goes back to PostgreSQL, whose connections other services need too.
constexpr absl::Duration kLongestIdle = absl::Seconds(30);
constexpr size_t kIdleKept = 4;

}  // namespace

Database::Lease::~Lease() {
  if (connection_ == nullptr) return;
  if (discarded_ || connection_->broken()) connection_.reset();
  database_.TakeBack(std::move(connection_));
}

void Database::TakeBack(std::unique_ptr<Connection> connection) {
  const absl::Time now = absl::Now();
  std::unique_ptr<Connection> spare;
  const absl::MutexLock lock(&mutex_);
  if (connection == nullptr) {
    --open_;
    return;
  }
  idle_.push_back({std::move(connection), now});
  if (idle_.size() > kIdleKept && idle_.front().since < now - kLongestIdle) {
    spare = std::move(idle_.front().connection);
    idle_.pop_front();
    --open_;
  }
}

absl::StatusOr<Database::Lease> Database::Take(const LeaseOptions& options) {
  absl::Status failure;
  for (bool fresh = options.fresh;; fresh = false) {
    if (fresh || !HasAny()) {
      absl::StatusOr<Lease> opened = Open();
      if (!absl::IsUnavailable(opened.status()) || !HasAny()) return opened;
      failure = opened.status();
    }
    if (auto idle = AwaitIdle(options)) return Lease(*this, std::move(idle), /*reused=*/true);
    if (absl::Now() >= options.deadline) break;
  }
  failure.Update(Error(reasons::kDatabaseUnavailable, "PostgreSQL has no connection to spare"));
  return failure;
}

absl::StatusOr<Database::Lease> Database::Open() {
  auto opened = Connection::Open(url_, application_, watchdog_, kLockTimeout);
  const absl::MutexLock lock(&mutex_);
  if (!opened.ok()) {
    refusal_time_ = absl::Now();
    return opened.status();
  }
  ++open_;
  return Lease(*this, *std::move(opened), /*reused=*/false);
}

void Database::OpenInBackground() {
  openers_.remove_if([](const std::future<void>& opener) {
    return opener.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  ++opening_;
  openers_.push_back(std::async(std::launch::async, [this] {
    // The lease ends at once, which leaves the connection idle.
    Open().IgnoreError();
    const absl::MutexLock lock(&mutex_);
    --opening_;
  }));
}

std::unique_ptr<Connection> Database::AwaitIdle(const LeaseOptions& options) {
  const auto can_take = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return !idle_.empty() && (options.urgent || urgent_waiters_ == 0);
  };
  const auto is_over = [&]()
                           ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return open_ == 0 || can_take(); };
  const absl::MutexLock lock(&mutex_);
  ++waiters_;
  urgent_waiters_ += static_cast<int>(options.urgent);
  for (absl::Time now = absl::Now(); !is_over() && now < options.deadline; now = absl::Now()) {
    if (opening_ < waiters_ && now >= refusal_time_ + kReopenPause) OpenInBackground();
    mutex_.AwaitWithDeadline(absl::Condition(&is_over),
                             std::min(options.deadline, now + kReopenPause));
    if (!is_over()) long_wait_time_ = absl::Now();
  }
  urgent_waiters_ -= static_cast<int>(options.urgent);
  --waiters_;
  if (!can_take()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(idle_.back().connection);
  idle_.pop_back();
  return connection;
}

bool Database::IsShortOfConnections() {
  const absl::MutexLock lock(&mutex_);
  return absl::Now() < std::max(refusal_time_, long_wait_time_) + absl::Seconds(10);
}

bool Database::HasAny() {
  const absl::MutexLock lock(&mutex_);
  return open_ > 0;
}

}  // namespace serin::db

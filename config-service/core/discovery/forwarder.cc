#include "config-service/core/discovery/forwarder.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/runtime/log.h"

namespace serin::config {

// Guarded by the forwarder's mutex, except that the operation never changes.
struct Forwarder::Pending {
  internal::v1::InstanceOperation operation;
  absl::Time deadline;
  Done done;
  bool sent = false;
  bool released = false;
};

namespace {

constexpr absl::Duration kIdleReportInterval = absl::Seconds(1);
constexpr absl::Duration kHeartbeatDelay = absl::Milliseconds(250);
constexpr absl::Duration kPauseAfterFailure = absl::Milliseconds(100);
constexpr absl::Duration kForwardTimeout = absl::Seconds(4);
constexpr absl::Duration kLastForwardTimeout = absl::Seconds(1);
// At the limits on names and metadata, a batch still fits in a message.
constexpr size_t kBatchOperations = 2000;
constexpr size_t kBatchHeartbeats = 15'000;
constexpr size_t kMostWaitingOperations = 100'000;

absl::Status CannotForward(absl::string_view why) {
  return Error(reasons::kAdminUnavailable, "this replica cannot change the registry now: ", why);
}

}  // namespace

Forwarder::Forwarder(const rpc::Channel& admin, Id environment, std::string replica_id,
                     FreshnessGate& gate)
    : admin_(admin),
      environment_(std::move(environment)),
      replica_id_(std::move(replica_id)),
      gate_(gate),
      thread_([this] { Run(); }) {}

Forwarder::~Forwarder() { Stop(); }

void Forwarder::Stop() {
  {
    const absl::MutexLock lock(&mutex_);
    if (std::exchange(stopping_, true)) return;
  }
  thread_.join();
  Batch batch = TakeBatch();
  if (batch.operations.empty() || Send(batch, kLastForwardTimeout).ok()) batch = {};
  PutBack(std::move(batch), absl::UnavailableError("it is stopping"), absl::InfiniteFuture());
}

Forwarder::Ticket Forwarder::Submit(internal::v1::InstanceOperation operation, absl::Time deadline,
                                    Done done) {
  auto ticket = std::make_shared<Pending>(Pending{std::move(operation), deadline});
  absl::ReleasableMutexLock lock(&mutex_);
  if (!stopping_ && queue_.size() < kMostWaitingOperations) {
    ticket->done = std::move(done);
    queue_.push_back(ticket);
    return ticket;
  }
  const absl::Status refusal = CannotForward(stopping_ ? "it is stopping" : "too much is waiting");
  lock.Release();
  done(refusal);
  return ticket;
}

void Forwarder::Release(const Ticket& ticket) {
  Done dropped;
  const absl::MutexLock lock(&mutex_);
  dropped = std::exchange(ticket->done, nullptr);
  if (std::exchange(ticket->released, true) || !ticket->sent) return;
  internal::v1::InstanceOperation disconnect = ticket->operation;
  disconnect.mutable_disconnect();
  queue_.push_back(
      std::make_shared<Pending>(Pending{std::move(disconnect), absl::InfiniteFuture()}));
}

absl::Status Forwarder::Heartbeat(const std::string& instance_key, bool urgent) {
  const absl::MutexLock lock(&mutex_);
  heartbeats_.insert(instance_key);
  urgent_ = urgent_ || urgent;
  return cut_off_ ? CannotForward("its reports do not reach the admin service") : absl::OkStatus();
}

bool Forwarder::HasWork() const {
  return stopping_ || urgent_ || !queue_.empty() || heartbeats_.size() >= kBatchHeartbeats;
}

void Forwarder::Run() {
  absl::Status last;
  absl::Time sent = absl::InfinitePast();
  while (true) {
    {
      const absl::MutexLock lock(&mutex_);
      cut_off_ = !last.ok();
      if (last.ok()) {
        mutex_.AwaitWithTimeout(absl::Condition(this, &Forwarder::HasWork), kHeartbeatDelay);
      } else {
        mutex_.AwaitWithTimeout(absl::Condition(&stopping_), kPauseAfterFailure);
      }
      if (stopping_) return;
      const bool idle = queue_.empty() && heartbeats_.empty();
      if (last.ok() && idle && absl::Now() - sent < kIdleReportInterval) continue;
    }
    // Until a call gets through again, none carries operations. Each would be one more that may
    // have been stored, and that has to be taken back if its client gives up.
    Batch batch = last.ok() ? TakeBatch() : Batch();
    sent = absl::Now();
    const absl::Status status = Send(batch, kForwardTimeout);
    LOG_IF(WARNING, !status.ok() && status.code() != last.code())
        << "cannot report instances to the admin service: " << status.message();
    if (!status.ok()) PutBack(std::move(batch), status, absl::Now());
    last = status;
  }
}

Forwarder::Batch Forwarder::TakeBatch() {
  Batch batch;
  const absl::MutexLock lock(&mutex_);
  for (; !queue_.empty() && batch.operations.size() < kBatchOperations; queue_.pop_front()) {
    if (queue_.front()->released) continue;
    queue_.front()->sent = true;
    batch.operations.push_back(queue_.front());
  }
  auto next = heartbeats_.begin();
  while (next != heartbeats_.end() && batch.heartbeats.size() < kBatchHeartbeats) {
    batch.heartbeats.push_back(std::move(heartbeats_.extract(next++).value()));
  }
  urgent_ = !heartbeats_.empty();
  return batch;
}

absl::Status Forwarder::Send(const Batch& batch, absl::Duration timeout) {
  internal::v1::ReportInstancesRequest request;
  request.set_environment(environment_.str());
  request.set_replica_id(replica_id_);
  request.set_sequence(++sequence_);
  for (const Ticket& ticket : batch.operations) *request.add_operations() = ticket->operation;
  request.mutable_heartbeats()->Add(batch.heartbeats.begin(), batch.heartbeats.end());
  ASSIGN_OR_RETURN(const auto response,
                   admin_.Call<internal::v1::ReportInstancesResponse>(request, timeout));
  Answer(batch, response);
  return absl::OkStatus();
}

void Forwarder::Answer(const Batch& batch, const internal::v1::ReportInstancesResponse& response) {
  if (batch.operations.empty()) return;
  std::vector<std::pair<Done, absl::StatusOr<int64_t>>> answers;
  {
    const absl::MutexLock lock(&mutex_);
    for (const Ticket& ticket : batch.operations) {
      answers.emplace_back(std::exchange(ticket->done, nullptr), response.revision());
    }
  }
  for (const auto& refusal : response.refusals()) {
    answers.at(refusal.operation()).second = WithReason(
        {static_cast<absl::StatusCode>(refusal.code()), refusal.message()}, refusal.reason());
  }
  // So that a client's next query at this replica finds what it has just registered.
  gate_.Await(response.revision(), [answers = std::move(answers)](const absl::Status& /*fresh*/) {
    for (const auto& [done, answer] : answers) {
      if (done) done(answer);
    }
  });
}

void Forwarder::PutBack(Batch batch, const absl::Status& why, absl::Time time) {
  std::vector<Done> failed;
  {
    const absl::MutexLock lock(&mutex_);
    heartbeats_.insert(batch.heartbeats.begin(), batch.heartbeats.end());
    queue_.insert(queue_.begin(), batch.operations.begin(), batch.operations.end());
    for (Ticket& ticket : std::exchange(queue_, {})) {
      if (ticket->released) continue;
      if (ticket->deadline > time) {
        queue_.push_back(std::move(ticket));
      } else if (ticket->done) {
        failed.push_back(std::exchange(ticket->done, nullptr));
      }
    }
  }
  for (const Done& done : failed) done(CannotForward(why.message()));
}

}  // namespace serin::config

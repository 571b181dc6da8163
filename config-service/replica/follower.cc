#include "config-service/replica/follower.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/time/clock.h"

#include "common/db/connection_string.h"
#include "common/db/schema.h"
#include "common/metrics/metrics.h"
#include "common/program/log.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::config {
namespace {

constexpr absl::Duration kRetryInterval = absl::Milliseconds(200);
constexpr absl::Duration kLongestCheck = absl::Seconds(5);
constexpr absl::Duration kLongestLoad = absl::Minutes(5);
// However many clients ask for a check, the database sees at most one in this time.
constexpr absl::Duration kGateInterval = absl::Milliseconds(10);

// Returns which of `fds` is readable, or -1 at `deadline`.
int WaitToRead(const std::vector<int>& fds, absl::Time deadline) {
  std::vector<pollfd> polled;
  polled.reserve(fds.size());
  for (const int fd : fds) polled.push_back({.fd = fd, .events = POLLIN});
  const timespec wait = absl::ToTimespec(std::max(deadline - absl::Now(), absl::ZeroDuration()));
  ppoll(polled.data(), polled.size(), &wait, nullptr);
  const auto ready = std::ranges::find_if(polled, [](const pollfd& p) { return p.revents != 0; });
  return ready == polled.end() ? -1 : ready->fd;
}

}  // namespace

Follower::Follower(Mirror& replica, FreshnessGate& gate, Options options)
    : replica_(replica),
      gate_(gate),
      options_(std::move(options)),
      stop_fd_(eventfd(0, EFD_CLOEXEC)),
      thread_([this] { Run(); }) {}

Follower::~Follower() {
  stopping_ = true;
  watchdog_.GiveUp();
  eventfd_write(stop_fd_, 1);
  thread_.join();
  close(stop_fd_);
}

absl::Status Follower::Readiness() const {
  if (replica_.revision()) return absl::OkStatus();
  return refused_.HasBeenNotified() ? refusal_
                                    : absl::UnavailableError("nothing has been loaded yet");
}

void Follower::Run() {
  if (!options_.snapshot_dir.empty()) snapshot_.emplace(replica_, options_.snapshot_dir);
  const metrics::Labels labels{{"stream", changelog::NameOf(replica_.cursor().stream())}};
  const metrics::Gauge revision("serin_revision", "The revision that this replica serves", labels);
  const metrics::Gauge checked(
      "serin_replica_current_timestamp_seconds",
      "The last time at which this replica is known to have had every change", labels);
  absl::Status last;
  while (!stopping_) {
    const absl::Time start = absl::Now();
    gate_.BeginCheck();
    const absl::StatusOr<Audiences> changed = Check();
    gate_.EndCheck(changed.ok());
    LOG_IF(WARNING, !changed.ok() && changed.status() != last)
        << "cannot follow the database: " << changed.status().message();
    last = changed.status();
    if (changed.ok()) {
      options_.on_change(*changed);
      checked.Set(absl::ToDoubleSeconds(start - absl::UnixEpoch()));
    } else if (!replica_.revision() && !stopping_) {
      DoWithoutDatabase(db::BlameSettings(changed.status()));
    }
    revision.Set(static_cast<double>(replica_.revision().value_or(0)));
    if (snapshot_) snapshot_->Update();
    if (changed.ok()) {
      WaitForAReasonToCheck(start);
    } else {
      WaitToRead({stop_fd_}, absl::Now() + kRetryInterval);
    }
  }
  if (snapshot_) snapshot_->Flush();
}

// A snapshot may be days old, so it is only for when the database has been tried.
void Follower::DoWithoutDatabase(const absl::Status& why) {
  if (absl::IsFailedPrecondition(why) && ReasonOf(why).empty() && !refused_.HasBeenNotified()) {
    refusal_ = why;
    refused_.Notify();
  }
  if (!snapshot_ || !absl::IsUnavailable(why) || has_tried_snapshot_) return;
  if (const absl::StatusOr<Audiences> restored = snapshot_->Restore(); restored.ok())
    options_.on_change(*restored);
  has_tried_snapshot_ = true;
}

// Not in every check, since it would add a round trip to each release.
absl::Status Follower::CheckSchema(db::Transaction& tx) {
  if (!from_scratch_ && absl::Now() < next_schema_check_) return absl::OkStatus();
  next_schema_check_ = absl::Now() + absl::Seconds(1);
  return db::ReadSchemaVersion(tx).status();
}

absl::StatusOr<Audiences> Follower::Check() {
  const bool was_connected = connection_ != nullptr;
  absl::StatusOr<Audiences> changed = SyncOverConnection();
  // An old connection that has died says nothing about the database.
  if (!changed.ok() && was_connected && connection_ == nullptr && !stopping_)
    changed = SyncOverConnection();
  return changed;
}

absl::StatusOr<Audiences> Follower::SyncOverConnection() {
  if (connection_ == nullptr) {
    ASSIGN_OR_RETURN(auto opened,
                     db::Connection::Open(options_.database_url, "serin-config", watchdog_));
    // Before the first read, so that no change falls between the two.
    RETURN_IF_ERROR(opened->Listen(changelog::ChannelOf(replica_.cursor().stream())));
    connection_ = std::move(opened);
    from_scratch_ = true;
  }
  const absl::Time deadline = absl::Now() + (from_scratch_ ? kLongestLoad : kLongestCheck);
  std::optional<Audiences> changed;
  absl::Status status = connection_->Transact(
      db::Access::kSnapshot, deadline, [&](db::Transaction& tx) -> absl::Status {
        RETURN_IF_ERROR(CheckSchema(tx));
        ASSIGN_OR_RETURN(changed, replica_.Sync(tx, from_scratch_));
        return absl::OkStatus();
      });
  if (connection_->broken()) connection_.reset();
  from_scratch_ = !changed.has_value();
  // Once the replica has changed its clients must hear of it, even if the commit then failed.
  if (!changed) return status;
  return *std::move(changed);
}

bool Follower::WasNotified() {
  const auto payloads = connection_->TakeNotifications();
  return !payloads.ok() || std::ranges::any_of(*payloads, [this](const std::string& payload) {
    return replica_.cursor().IsConcernedBy(payload);
  });
}

void Follower::WaitForAReasonToCheck(absl::Time last_check) {
  const absl::Time next_check = absl::Now() + options_.check_interval;
  while (connection_ != nullptr && !stopping_ && !WasNotified() && absl::Now() < next_check) {
    if (const absl::Time gate_opens = last_check + kGateInterval; absl::Now() < gate_opens) {
      WaitToRead({stop_fd_, connection_->socket()}, gate_opens);
    } else if (WaitToRead({stop_fd_, gate_.wanted_fd(), connection_->socket()}, next_check) ==
               gate_.wanted_fd()) {
      return;
    }
  }
}

}  // namespace serin::config

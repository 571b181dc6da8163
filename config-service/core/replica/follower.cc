#include "config-service/core/replica/follower.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"
#include "common/base/runtime/metrics.h"
#include "common/base/to_vector.h"
#include "common/db/connection_string.h"
#include "common/db/schema.h"
#include "config-service/core/replica/newcomer.h"

namespace serin::config {
namespace {

constexpr absl::Duration kRetryInterval = absl::Milliseconds(200);
constexpr absl::Duration kLongestCheck = absl::Seconds(5);
constexpr absl::Duration kLongestLoad = absl::Minutes(5);
// However many clients ask for a check, the database sees at most one in this time.
constexpr absl::Duration kGateInterval = absl::Milliseconds(10);

// Returns which of `fds` is readable, or -1 at `deadline`.
int WaitToRead(const std::vector<int>& fds, absl::Time deadline) {
  auto polled = ToVector(fds, [](int fd) { return pollfd{.fd = fd, .events = POLLIN}; });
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
  eventfd_write(stop_fd_.get(), 1);
}

absl::Status Follower::Readiness() const {
  if (replica_.revision()) return absl::OkStatus();
  if (refused_.HasBeenNotified()) return refusal_;
  const absl::Status trouble = standing().trouble;
  return absl::UnavailableError(HasReason(trouble, reasons::kRestorePending)
                                    ? trouble.message()
                                    : "nothing has been loaded yet");
}

Follower::Standing Follower::standing() const {
  const absl::MutexLock lock(&mutex_);
  return standing_;
}

void Follower::Run() {
  // A snapshot may be days old, so it is not served until the database has been tried. It is read
  // first, since it may also be newer than the database.
  replica_.set_withheld(true);
  if (!options_.snapshot_dir.empty()) {
    snapshot_loaded_ = snapshot_.emplace(replica_, options_.snapshot_dir).Restore();
  }
  const metrics::Labels labels{{"stream", changelog::NameOf(replica_.cursor().stream())}};
  const metrics::Gauge revision("serin_revision", "The revision that this replica serves", labels);
  const metrics::Gauge checked(
      "serin_replica_current_timestamp_seconds",
      "The last time at which this replica is known to have had every change", labels);
  while (!stopping_) {
    const absl::Time start = absl::Now();
    is_witness_ = arrival_time_ && replica_.revision();
    gate_.BeginCheck();
    const absl::StatusOr<Topics> changed = Check();
    gate_.EndCheck(changed.ok());
    NoteCheck(changed.status());
    if (changed.ok()) {
      options_.on_change(*changed);
      ReportComparison();
      checked.Set(absl::ToDoubleSeconds(start - absl::UnixEpoch()));
    } else if (!replica_.revision() && !stopping_) {
      DoWithoutDatabase(db::AsSettingsError(changed.status()));
    }
    revision.Set(static_cast<double>(replica_.revision().value_or(0)));
    if (snapshot_) snapshot_->Update();
    if (changed.ok() && may_serve_.ok()) {
      WaitForAReasonToCheck(start);
    } else {
      WaitToRead({stop_fd_.get()}, absl::Now() + kRetryInterval);
    }
  }
  if (snapshot_) snapshot_->Flush();
}

void Follower::NoteCheck(const absl::Status& outcome) {
  const size_t lost = replica_.cursor().lost().size();
  if (replica_.cursor().stream() == changelog::Stream::kConfig) {
    metrics::Gauge("serin_lost_entries", "What this replica has and the database has lost")
        .Set(static_cast<double>(lost));
  }
  const absl::MutexLock lock(&mutex_);
  LOG_IF(WARNING, !outcome.ok() && outcome != standing_.trouble)
      << "cannot follow the database: " << outcome.message();
  standing_ = {outcome.ok() ? may_serve_ : outcome, lost};
}

void Follower::ReportComparison() {
  const LogCursor& cursor = replica_.cursor();
  if (std::exchange(reported_comparisons_, cursor.comparisons()) == cursor.comparisons() ||
      !options_.on_comparison)
    return;
  const changelog::Head& head = cursor.head();
  Comparison comparison{head.epoch, is_witness_, cursor.revision(), cursor.seen()};
  if (!cursor.lost().empty()) {
    comparison.lost = replica_.TakeImage();
    std::erase_if(comparison.lost.entries, [&cursor](const changelog::Entry& entry) {
      return !cursor.lost().contains(LogCursor::GroupAndKey(entry.group, entry.key));
    });
  }
  const bool is_awaited = is_witness_ && head.checked_epoch != head.epoch;
  if (is_awaited || !cursor.lost().empty() || cursor.has_seen_more() ||
      cursor.revision() > head.revision) {
    options_.on_comparison(std::move(comparison));
  }
}

void Follower::DoWithoutDatabase(const absl::Status& why) {
  // The settings have worked, so the database may only have been dropped for a restore.
  if (arrival_time_) return;
  if (absl::IsFailedPrecondition(why) && ReasonOf(why).empty() && !refused_.HasBeenNotified()) {
    refusal_ = why;
    refused_.Notify();
  }
  if (!snapshot_ || !absl::IsUnavailable(why) || has_tried_snapshot_) return;
  if (snapshot_loaded_.ok() && snapshot_->is_withheld())
    snapshot_loaded_ = absl::UnavailableError("other replicas had releases that it lacks");
  const std::string path = files::QuotePath(snapshot_->path());
  LOG(WARNING) << (snapshot_loaded_.ok()
                       ? absl::StrCat("serving the snapshot ", path, " until the database answers")
                       : absl::StrCat("cannot start from the snapshot ", path, ": ",
                                      snapshot_loaded_.message()));
  if (snapshot_loaded_.ok()) replica_.set_withheld(false);
  has_tried_snapshot_ = true;
}

absl::Status Follower::Sync(db::Transaction& tx, std::optional<Topics>& changed) {
  // Not in every check, since it would add round trips to each release.
  const bool is_thorough = from_scratch_ || absl::Now() >= next_thorough_check_;
  if (is_thorough) {
    next_thorough_check_ = absl::Now() + absl::Seconds(1);
    RETURN_IF_ERROR(db::CheckReplicaCanFollow(tx));
  }
  ASSIGN_OR_RETURN(changed, replica_.Sync(tx, from_scratch_));
  const bool is_first = !arrival_time_;
  const bool is_serving = replica_.revision().has_value();
  const std::string& epoch = replica_.cursor().head().epoch;
  if (is_first || (!is_serving && epoch != arrival_epoch_)) {
    arrival_time_ = options_.clock->Now();
    arrival_epoch_ = epoch;
  }
  if (is_serving && !is_first) {
    if (!is_thorough) return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool is_newcomer,
                     ArrivedSinceTheLoss(tx, replica_.cursor(), arrival_epoch_));
    if (!is_newcomer) return absl::OkStatus();
  }
  absl::Status may_serve = CheckLacksNothing(tx, replica_.cursor());
  if (snapshot_ && HasReason(may_serve, reasons::kRestorePending)) snapshot_->Withhold();
  if (may_serve.ok() && !is_serving) {
    const bool was_kept_waiting = !is_first || (snapshot_ && snapshot_->is_withheld());
    may_serve = CheckOthersWereAsked(tx, replica_.cursor(), options_.clock->Now() - *arrival_time_,
                                     was_kept_waiting);
  }
  if (!HasReason(may_serve, reasons::kRestorePending)) RETURN_IF_ERROR(may_serve);
  may_serve_ = may_serve;
  replica_.set_withheld(!may_serve_.ok());
  return absl::OkStatus();
}

absl::StatusOr<Topics> Follower::Check() {
  const bool was_connected = connection_ != nullptr;
  absl::StatusOr<Topics> changed = SyncOverConnection();
  // An old connection that has died says nothing about the database.
  if (!changed.ok() && was_connected && connection_ == nullptr && !stopping_)
    changed = SyncOverConnection();
  return changed;
}

absl::StatusOr<Topics> Follower::SyncOverConnection() {
  if (connection_ == nullptr) {
    ASSIGN_OR_RETURN(auto opened,
                     db::Connection::Open(options_.database_url, "serin-config", watchdog_));
    // Before the first read, so that no change falls between the two.
    RETURN_IF_ERROR(opened->Listen(changelog::ChannelOf(replica_.cursor().stream())));
    connection_ = std::move(opened);
    from_scratch_ = true;
  }
  const absl::Time deadline = absl::Now() + (from_scratch_ ? kLongestLoad : kLongestCheck);
  std::optional<Topics> changed;
  absl::Status status = connection_->Transact(
      db::Access::kSnapshot, deadline, [&](db::Transaction& tx) { return Sync(tx, changed); });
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
      WaitToRead({stop_fd_.get(), connection_->socket()}, gate_opens);
    } else if (WaitToRead({stop_fd_.get(), gate_.wanted_fd(), connection_->socket()}, next_check) ==
               gate_.wanted_fd()) {
      return;
    }
  }
}

}  // namespace serin::config

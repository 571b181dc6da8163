#include "config-service/core/tracking/reporter.h"

#include <limits>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/quote.h"
#include "common/base/runtime/log.h"
#include "common/model/limits.h"
#include "common/secrets/key_file.h"

namespace serin::config {
namespace {

constexpr absl::Duration kBatchInterval = absl::Milliseconds(50);
constexpr absl::Duration kRetryPause = absl::Milliseconds(250);
constexpr absl::Duration kHeartbeat = absl::Seconds(2);
constexpr absl::Duration kReportTimeout = absl::Seconds(4);
constexpr absl::Duration kLastReportTimeout = absl::Seconds(1);
constexpr size_t kBatchSessions = 2000;
constexpr size_t kBatchBytes = 4 * limits::kMiB;

}  // namespace

Reporter::Reporter(const rpc::Channel& admin, std::string host, Tracker& tracker, Peers& peers,
                   const Mirror& replica, const Follower& follower)
    : admin_(admin),
      host_(std::move(host)),
      tracker_(tracker),
      peers_(peers),
      replica_(replica),
      follower_(follower),
      thread_([this] { Run(); }) {}

Reporter::~Reporter() {
  stopping_.Notify();
  thread_.join();
  Send(tracker_.Take(kBatchSessions), /*leaving=*/true).IgnoreError();
}

void Reporter::Run() {
  absl::Status last;
  absl::Time heartbeat_due = absl::InfinitePast();
  absl::Time sweep_due = absl::InfinitePast();
  absl::Duration pause;
  std::string reported;
  while (!stopping_.WaitForNotificationWithTimeout(pause)) {
    const absl::Time now = absl::Now();
    if (now >= sweep_due) {
      tracker_.Sweep();
      sweep_due = now + absl::Seconds(10);
    }
    const Tracker::Batch batch = tracker_.Take(kBatchSessions);
    pause = batch.sessions.size() == kBatchSessions ? absl::ZeroDuration() : kBatchInterval;
    const std::string standing = DescribeReplica().SerializeAsString();
    const bool has_news = standing != reported || !batch.sessions.empty() || !batch.polls.empty() ||
                          batch.overflowed || !batch.traffic.empty();
    if (!has_news && now < heartbeat_due) continue;

    const absl::Status status = Send(batch, /*leaving=*/false);
    LOG_IF(WARNING, !status.ok() && status.code() != last.code())
        << "cannot report clients to the admin service: " << status.message();
    // An answer that never came may have asked for everything again.
    if (status.ok() && !last.ok()) tracker_.MarkAllChanged();
    last = status;
    if (status.ok()) {
      heartbeat_due = now + kHeartbeat;
      reported = standing;
    } else {
      tracker_.PutBack(batch);
      pause = kRetryPause;
    }
  }
}

internal::v1::ReportClientsRequest Reporter::DescribeReplica() const {
  const std::optional<int64_t> revision = replica_.revision();
  const Follower::Standing standing = follower_.standing();
  internal::v1::ReportClientsRequest request;
  request.set_environment(replica_.environment().str());
  *request.mutable_replica() = peers_.self();
  request.set_host(host_);
  request.set_revision(revision.value_or(0));
  request.set_loading(!revision);
  request.set_holding(standing.lost > 0);
  request.set_trouble(Shorten(standing.trouble.message(), limits::kDescriptionBytes));
  return request;
}

absl::Status Reporter::Send(const Tracker::Batch& batch, bool leaving) {
  internal::v1::ReportClientsRequest request = DescribeReplica();
  request.set_sequence(++sequence_);
  request.set_acknowledged(acknowledged_);
  request.set_leaving(leaving);
  if (const auto ids = secrets::KeyIds(); ids.ok()) {
    request.mutable_key_ids()->Add(ids->begin(), ids->end());
  }
  // Claiming to build on a report that was never made has the admin service start afresh.
  if (batch.overflowed) request.set_acknowledged(std::numeric_limits<int64_t>::max());
  request.mutable_poll_keys()->Add(batch.polls.begun.begin(), batch.polls.begun.end());
  request.mutable_ended_poll_keys()->Add(batch.polls.ended.begin(), batch.polls.ended.end());
  request.mutable_first_poll_keys()->Add(batch.polls.first.begin(), batch.polls.first.end());
  request.mutable_traffic()->insert(batch.traffic.begin(), batch.traffic.end());
  auto next = batch.sessions.begin();
  for (size_t bytes = 0; next != batch.sessions.end() && bytes < kBatchBytes; ++next) {
    internal::v1::ClientSession& session = *request.add_sessions();
    (*next)->Describe(session);
    bytes += session.ByteSizeLong();
  }
  ASSIGN_OR_RETURN(const auto response,
                   admin_.Call<internal::v1::ReportClientsResponse>(
                       request, leaving ? kLastReportTimeout : kReportTimeout));
  acknowledged_ = request.sequence();
  tracker_.PutBack({.sessions = {next, batch.sessions.end()}});
  if (response.resend_all()) tracker_.MarkAllChanged();
  peers_.Replace(response.replicas());
  return absl::OkStatus();
}

}  // namespace serin::config

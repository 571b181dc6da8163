#include "admin-service/registry/owner.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/time/clock.h"

#include "admin-service/registry/report.h"
#include "admin-service/registry/sweep.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"

namespace serin::admin {
namespace {

// How often the lease is renewed and silent instances are looked for. Just under the replicas'
// pace, so that a single one drives it with each report.
constexpr absl::Duration kCheckInterval = absl::Milliseconds(900);
constexpr absl::Duration kLongestSweepInterval = absl::Seconds(30);
constexpr absl::Duration kSequenceMemory = absl::Minutes(5);
constexpr size_t kMostFindingsAtOnce = 5000;

}  // namespace

absl::StatusOr<std::variant<Owner::Response, Owner::Elsewhere>> Owner::Take(const Request& request,
                                                                            absl::Time deadline) {
  const std::unique_lock lock(mutex_, absl::ToChronoTime(deadline));
  if (!lock) return Error(reasons::kDatabaseUnavailable, "the registry is busy");
  const absl::Time now = absl::Now();
  if (IsLate(request, now)) return Error(reasons::kAdminUnavailable, "the report was overtaken");

  Hear(request, now);
  if (tenure_ != nullptr && absl::AbsDuration(now - tenure_->check_time) < kCheckInterval &&
      request.operations().empty() && !tenure_->liveness.has_revivals()) {
    Response response;
    response.set_revision(tenure_->revision);
    return response;
  }
  Turn turn;
  const absl::Status status =
      pool_.Transact(db::Access::kWrite, deadline, [&](db::Transaction& tx) {
        turn = {};
        return TakeTurn(tx, request, now, turn);
      });
  if (!status.ok() || turn.elsewhere) tenure_.reset();
  RETURN_IF_ERROR(status);
  if (turn.elsewhere) return *std::move(turn.elsewhere);
  Believe(turn, now);
  return std::move(turn.response);
}

bool Owner::IsLate(const Request& request, absl::Time now) {
  absl::erase_if(sequences_,
                 [&](const auto& one) { return now - one.second.second > kSequenceMemory; });
  auto& last = sequences_[request.replica_id()];
  if (request.sequence() < last.first) return true;
  last = {request.sequence(), now};
  return false;
}

void Owner::Hear(const Request& request, absl::Time now) {
  if (tenure_ == nullptr) return;
  tenure_->liveness.HearReplica(request.replica_id(), now);
  for (const std::string& key : request.heartbeats()) tenure_->liveness.HearHeartbeat(key);
}

absl::Status Owner::TakeTurn(db::Transaction& tx, const Request& request, absl::Time now,
                             Turn& turn) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, {.env = environment_}));
  ASSIGN_OR_RETURN(const auto other, FindOtherOwner(tx, env.id, options_.self));
  if (other) {
    turn.elsewhere = {*other};
    return absl::OkStatus();
  }
  std::map<std::pair<std::string, std::string>, changelog::Entry> announced;
  ASSIGN_OR_RETURN(const LockedRegistry registry,
                   LockedRegistry::Lock(tx, env, [&announced](changelog::Entry entry) {
                     const std::pair key(entry.group, entry.key);
                     announced[key] = std::move(entry);
                   }));
  ASSIGN_OR_RETURN(const std::optional<int64_t> fence, TakeOwnership(registry, options_.self));
  if (!fence) return Error(reasons::kDatabaseConflict, "another replica just became the owner");
  turn.fence = *fence;
  if (tenure_ == nullptr || tenure_->environment_id != env.id || tenure_->fence + 1 != *fence) {
    RETURN_IF_ERROR(BeginTenure(registry));
    Hear(request, now);
  }

  turn.checked = absl::AbsDuration(now - tenure_->check_time) >= kCheckInterval;
  const auto findings = tenure_->liveness.Findings(turn.checked, kMostFindingsAtOnce);
  ASSIGN_OR_RETURN(turn.touched, ApplyReport(registry, findings, request, turn.response));
  turn.swept = tenure_->liveness.has_settled() &&
               absl::AbsDuration(now - tenure_->sweep_time) >=
                   std::min(options_.retention / 2, kLongestSweepInterval);
  if (turn.swept) RETURN_IF_ERROR(Sweep(registry, options_.retention, tenure_->revision_at_sweep));

  int64_t revision = registry.revision;
  if (!announced.empty()) {
    std::vector<changelog::Entry> entries;
    entries.reserve(announced.size());
    for (auto& [key, entry] : announced) entries.push_back(std::move(entry));
    ASSIGN_OR_RETURN(revision, changelog::Append(tx, env.id, entries));
  }
  turn.response.set_revision(revision);
  return absl::OkStatus();
}

absl::Status Owner::BeginTenure(const LockedRegistry& registry) {
  ASSIGN_OR_RETURN(const Slots slots, LoadEphemeralInstances(registry));
  tenure_ = std::make_unique<Tenure>(
      Tenure{.environment_id = registry.environment_id, .liveness = Liveness(options_.grace)});
  for (const auto& [key, slot] : slots) tenure_->liveness.Track(key, slot);
  LOG(INFO) << "taking over the registry of " << environment_.str() << ", with " << slots.size()
            << " ephemeral instances";
  return absl::OkStatus();
}

void Owner::Believe(const Turn& turn, absl::Time now) {
  tenure_->fence = turn.fence;
  tenure_->revision = turn.response.revision();
  for (const auto& [key, slot] : turn.touched) tenure_->liveness.Track(key, slot);
  if (turn.checked) tenure_->check_time = now;
  if (turn.swept) {
    tenure_->sweep_time = now;
    tenure_->revision_at_sweep = tenure_->revision;
  }
}

}  // namespace serin::admin

#include "admin-service/registry/owner.h"

#include <algorithm>
#include <map>

#include "absl/time/clock.h"

#include "admin-service/registry/report.h"
#include "admin-service/registry/service_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"
#include "common/base/to_vector.h"

namespace serin::admin {
namespace {

// How often the lease is renewed and silent instances are looked for. Just under the replicas'
// pace, so that a single one drives it with each report.
constexpr absl::Duration kCheckInterval = absl::Milliseconds(900);
constexpr absl::Duration kLongestSweepInterval = absl::Seconds(30);
constexpr absl::Duration kSequenceMemory = absl::Minutes(5);
constexpr size_t kMostTransitionsAtOnce = 5000;

}  // namespace

absl::StatusOr<std::variant<Owner::Response, Owner::OtherOwner>> Owner::HandleReport(
    const Request& request, absl::Time deadline) {
  const std::unique_lock lock(mutex_, absl::ToChronoTime(deadline));
  if (!lock) return Error(reasons::kDatabaseUnavailable, "the registry is busy");
  const absl::Time now = options_.clock->Now();
  if (IsLate(request, now)) return Error(reasons::kAdminUnavailable, "the report was overtaken");

  RecordSignsOfLife(request, now);
  if (lease_ != nullptr && absl::AbsDuration(now - lease_->check_time) < kCheckInterval &&
      request.operations().empty() && !lease_->liveness.has_revivals()) {
    Response response;
    response.set_revision(lease_->revision);
    return response;
  }
  TransactionResult result;
  const absl::Status status =
      pool_.Transact(db::Access::kWrite, deadline, [&](db::Transaction& tx) {
        result = {};
        return RunTransaction(tx, request, now, result);
      });
  if (!status.ok() || result.other_owner) lease_.reset();
  RETURN_IF_ERROR(status);
  if (result.other_owner) return *std::move(result.other_owner);
  RecordCommit(result, now);
  return std::move(result.response);
}

bool Owner::IsLate(const Request& request, absl::Time now) {
  absl::erase_if(sequences_,
                 [&](const auto& one) { return now - one.second.second > kSequenceMemory; });
  auto& last = sequences_[request.replica_id()];
  if (request.sequence() < last.first) return true;
  last = {request.sequence(), now};
  return false;
}

void Owner::RecordSignsOfLife(const Request& request, absl::Time now) {
  if (lease_ == nullptr) return;
  lease_->liveness.RecordReport(request.replica_id(), now);
  for (const std::string& key : request.heartbeats()) lease_->liveness.RecordHeartbeat(key);
}

absl::Status Owner::RunTransaction(db::Transaction& tx, const Request& request, absl::Time now,
                                   TransactionResult& result) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, {.env = environment_}));
  ASSIGN_OR_RETURN(const auto other, FindOtherOwner(tx, env.id, options_.self));
  if (other) {
    result.other_owner = {*other};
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
  result.fence = *fence;
  if (lease_ == nullptr || lease_->environment_id != env.id || lease_->fence + 1 != *fence) {
    RETURN_IF_ERROR(BeginLease(registry));
    RecordSignsOfLife(request, now);
  }

  result.checked = absl::AbsDuration(now - lease_->check_time) >= kCheckInterval;
  const auto transitions = lease_->liveness.DueTransitions(result.checked, kMostTransitionsAtOnce);
  ASSIGN_OR_RETURN(result.touched, ApplyReport(registry, transitions, request, result.response));
  result.swept =
      lease_->liveness.has_settled() && absl::AbsDuration(now - lease_->sweep_time) >=
                                            std::min(options_.retention / 2, kLongestSweepInterval);
  if (result.swept) RETURN_IF_ERROR(Sweep(registry, options_.retention, lease_->revision_at_sweep));

  int64_t revision = registry.revision;
  if (!announced.empty()) {
    ASSIGN_OR_RETURN(revision, changelog::Append(tx, env.id, MapValues(announced)));
  }
  result.response.set_revision(revision);
  return absl::OkStatus();
}

absl::Status Owner::BeginLease(const LockedRegistry& registry) {
  ASSIGN_OR_RETURN(const InstanceRecords records, LoadEphemeralInstances(registry));
  lease_ = std::make_unique<LeaseState>(
      LeaseState{.environment_id = registry.environment_id, .liveness = Liveness(options_.grace)});
  for (const auto& [key, record] : records) lease_->liveness.Track(key, record);
  LOG(INFO) << "taking over the registry of " << environment_.str() << ", with " << records.size()
            << " ephemeral instances";
  return absl::OkStatus();
}

void Owner::RecordCommit(const TransactionResult& result, absl::Time now) {
  lease_->fence = result.fence;
  lease_->revision = result.response.revision();
  for (const auto& [key, record] : result.touched) lease_->liveness.Track(key, record);
  if (result.checked) lease_->check_time = now;
  if (result.swept) {
    lease_->sweep_time = now;
    lease_->revision_at_sweep = lease_->revision;
  }
}

}  // namespace serin::admin

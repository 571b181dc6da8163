#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/core/context.h"
#include "common/net/client/http_call.h"
#include "serin/internal/v1/rollouts.pb.h"
#include "serin/v1/authorization.pb.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/rollouts.pb.h"

// The interface between the engine and the kinds of stage. The engine runs a stage in ticks: each
// is one call of its Tick or Undo, in one transaction.
namespace serin::admin {

// What a stage knows of its rollout.
struct PipelineRun {
  ResourceName name;
  // A branch, which the rollout has to itself, or an app's environment.
  ResourceName target;
  // As in v1::Rollout.
  bool owns_branch = false;
};

// Where a tick has left a stage, or its undo.
struct Progress {
  enum class Kind : uint8_t { kWaiting, kDone, kFailed, kRetry };

  static Progress Waiting(std::string message, absl::Duration poll_after) {
    return {.kind = Kind::kWaiting, .message = std::move(message), .poll_after = poll_after};
  }
  static Progress Done(std::string message) { return {Kind::kDone, std::move(message)}; }
  // A failed undo is tried again all the same.
  static Progress Failed(std::string why) { return {Kind::kFailed, std::move(why)}; }
  // Tries again after a growing pause, until the stage's timeout.
  static Progress Retry(std::string why) { return {Kind::kRetry, std::move(why)}; }

  Kind kind;
  std::string message;
  absl::Duration poll_after = absl::InfiniteDuration();
  std::optional<v1::Verdict> verdict;
  bool awaits_judgment = false;
  // Whether waiting is worth an event. The other kinds always get one.
  bool emits_event = false;
  // For a last watch that has failed: whether it has undone the promotion.
  bool has_undone = false;
  // Whether something has changed that may doom a stage ahead.
  bool looks_ahead = false;
};

// What a tick runs in: one transaction, which also records its Progress. So whatever the tick
// changes in the database happens exactly once.
class StageContext {
 public:
  virtual ~StageContext() = default;

  virtual const PipelineRun& run() const = 0;
  // As the user who started the rollout.
  virtual Read& read() = 0;
  // Calling this has the tick audited.
  virtual Write& write() = 0;

  // By the database's clock.
  virtual absl::Time now() const = 0;
  // Since the stage began, without pauses.
  virtual absl::Duration elapsed() const = 0;
  // When this rollout made the first change that no health gate has passed; now, if there is none.
  virtual absl::Time unjudged_since() const = 0;
  // When the stage began. Unset, in a Watch, if it has not.
  virtual std::optional<absl::Time> start_time() const = 0;
  // Whether the rollout has succeeded, so that a Watch is its last.
  virtual bool has_succeeded() const = 0;
  // What the rollout knows of its clients. All its stages share it, and changes are kept.
  virtual absl::StatusOr<internal::v1::WatchMemory*> LoadWatch() = 0;

  // The rollout's own copy of one of the stage's gates, or NOT_FOUND.
  virtual absl::StatusOr<v1::Gate> PinnedGate(const Id& id) = 0;

  // The stage's own state, kept from tick to tick and for the undo.
  virtual std::string& memory() = 0;
  // For a stage that keeps a Protobuf message there.
  template <typename Message>
  absl::StatusOr<Message> ParseMemory() {
    Message message;
    if (!message.ParseFromString(memory())) return absl::DataLossError("damaged state");
    return message;
  }
  // Null until somebody has judged the stage.
  virtual const v1::Rollout::Judgment* judgment() const = 0;
  // Identical for every try of this stage on any replica, and used for nothing else.
  virtual std::string idempotency_key() const = 0;

  // The answer to a call to an outside service, or null while it is under way. A tick must never
  // wait, so the call is made after the commit, and goes on for as long as each tick asks again
  // with the same `key`. Another replica that takes over makes the call anew.
  virtual const absl::StatusOr<outbound::Answer>* Ask(const std::string& key,
                                                      outbound::Request request) = 0;
};

// One stage of a pipeline, as its fields have set it up. Keeps no state outside its context.
class Stage {
 public:
  struct Need {
    v1::Permission permission;
    ResourceName resource;
  };

  enum class BranchUse : uint8_t { kLeavesIt, kChangesIt, kEndsIt };

  virtual ~Stage() = default;

  // A stage that ends the branch must wait for every other that changes it.
  virtual BranchUse branch_use() const { return BranchUse::kLeavesIt; }
  // The rule for the clients that the stage gives the branch's values to, if there are any.
  virtual std::optional<v1::Rule> client_rule() const { return std::nullopt; }
  // Whether it lets the rollout start although the branch's secrets lock out live clients.
  virtual bool is_forced() const { return false; }

  // The keys of the stored gates that it asks, of which the rollout keeps copies.
  virtual std::set<std::string> gates() const { return {}; }
  // A line about anything else outside the pipeline that decides what it does, or nothing. A change
  // request shows that, and is stale once it is different.
  virtual absl::StatusOr<std::string> DescribeBasis(Read& /*read*/,
                                                    const PipelineRun& /*run*/) const {
    return "";
  }

  // Refuses a pipeline that refers to what is not there. `user` is the app when the pipeline is
  // saved, and the target when it is started.
  virtual absl::Status CheckReferences(Read& /*read*/, const ResourceName& /*user*/) const {
    return absl::OkStatus();
  }
  // Refuses a rollout in which this stage could not work.
  virtual absl::Status CheckStart(Read& /*read*/, const PipelineRun& /*run*/) const {
    return absl::OkStatus();
  }
  // Asked before an earlier stage changes anything. An error fails that one, rather than have it
  // go on towards a failure that is already certain.
  virtual absl::Status CheckAhead(StageContext& /*context*/) const { return absl::OkStatus(); }
  // The permissions that doing this by hand would take. Checked at the start and before each Tick,
  // but not before an Undo.
  virtual std::vector<Need> Needs(const PipelineRun& run) const {
    return {{v1::PERMISSION_RELEASE, run.target}};
  }
  // Refuses a judge whom this stage does not accept.
  virtual absl::Status CheckJudge(bool /*is_starter*/, bool /*approves*/) const {
    return absl::OkStatus();
  }
  virtual absl::Duration default_timeout() const { return absl::InfiniteDuration(); }

  // Called until the stage is done or has failed. An error rolls the tick back and fails the stage.
  virtual absl::StatusOr<Progress> Tick(StageContext& context) const = 0;

  // Whether it judges the rollout's health. While no such stage is running, even in a pause, the
  // nearest one is asked to Watch.
  virtual bool is_gate() const { return false; }
  // Whether the watch goes on after the rollout's end if no gate has followed this stage.
  virtual bool needs_last_watch() const { return false; }
  // Has a memory of its own, and its clock does not stop. A failure rolls the rollout back, and an
  // inconclusive verdict holds up the stages that have a client_rule. Done ends a last watch.
  virtual absl::StatusOr<Progress> Watch(StageContext& /*context*/) const {
    return Progress::Done("");
  }

  // A stage that has begun is undone, so Undo must cope with a Tick that got nowhere.
  virtual bool can_undo() const { return false; }
  // Whether its undo only tells an outside service. Clients come off without waiting for that.
  virtual bool undo_calls_out() const { return false; }
  virtual absl::StatusOr<Progress> Undo(StageContext& /*context*/) const {
    return Progress::Done("");
  }
};

}  // namespace serin::admin

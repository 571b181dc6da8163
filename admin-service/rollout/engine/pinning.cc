#include "admin-service/rollout/engine/pinning.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "google/protobuf/stubs/strutil.h"

#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/core/lookup.h"
#include "admin-service/gates/gate_store.h"
#include "admin-service/rollout/engine/keyless_clients.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

// Has every field that bears on a reading, and loses no digit.
std::string GateInWords(const std::string& id, const v1::Gate& gate) {
  using google::protobuf::SimpleDtoa;
  const bool is_query = gate.kind() == v1::Gate::KIND_PROMETHEUS;
  std::string words = absl::StrCat("Gate ", id, " asks ", is_query ? "Prometheus" : "the webhook",
                                   " at endpoint ", gate.endpoint());
  if (gate.has_interval()) {
    absl::StrAppend(&words, " every ", absl::FormatDuration(rpc::FromProto(gate.interval())));
  }
  if (is_query) absl::StrAppend(&words, " for ", Quote(gate.query(), gate.query().size()));
  if (gate.has_min()) absl::StrAppend(&words, ", at least ", SimpleDtoa(gate.min()));
  if (gate.has_max()) absl::StrAppend(&words, ", at most ", SimpleDtoa(gate.max()));
  return words;
}

// Whether the write applies a change request that shows nothing but its pipeline.
absl::StatusOr<bool> AppliesRequestFromBeforeUpgrade(const Write& write) {
  if (write.clearance().change_request.empty()) return false;
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(write.clearance().change_request));
  return ReturnsAnyRow(write.tx(), "SELECT true FROM change_requests WHERE id = $1 AND NOT pins",
                       {name.request});
}

}  // namespace

absl::StatusOr<std::string> PinDependencies(Write& write, const Plan& plan, const PipelineRun& run,
                                            v1::Rollout& rollout) {
  ASSIGN_OR_RETURN(const bool is_old_request, AppliesRequestFromBeforeUpgrade(write));
  std::set<std::string> gates;
  std::set<std::string> lines;
  for (const PlannedStage& planned : plan.stages) {
    gates.merge(planned.stage->gates());
    ASSIGN_OR_RETURN(std::string basis, planned.stage->DescribeBasis(write, run));
    if (!basis.empty()) lines.insert(std::move(basis));
  }
  ASSIGN_OR_RETURN(const std::optional<v1::Strategy> strategy, StrategyOf(write.tx(), run.target));
  for (const std::string& id : gates) {
    // An app's gate of the same name must not stand in for one that its strategy asks.
    const bool is_strategys =
        strategy && !is_old_request &&
        (std::ranges::count(strategy->pace().gates(), Id(id),
                            [](const std::string& gate) { return Id(gate); }) > 0 ||
         (!rollout.strategy().empty() && !rollout.pipeline().empty()));
    const ResourceName name{.app = is_strategys ? Id() : run.target.app, .gate = Id(id)};
    v1::Gate& gate = *rollout.add_gates();
    ASSIGN_OR_RETURN(gate, is_old_request ? FindGateAtUpgrade(write.tx(), name)
                                          : FindUsableGate(write.tx(), name));
    lines.insert(GateInWords(id, gate));
  }
  ASSIGN_OR_RETURN(const bool needs_keys, CountsOnlyClientsWithKeys(write.tx(), run.target));
  if (needs_keys) lines.insert("Only clients with an access key are picked and counted");

  std::string comments;
  if (is_old_request) return comments;
  for (const std::string& line : lines) absl::StrAppend(&comments, "# ", line, "\n");
  return comments;
}

absl::StatusOr<v1::Gate> FindPinnedGate(db::Transaction& tx, const PipelineRun& run,
                                        const v1::Rollout& rollout, const Id& id) {
  for (const v1::Gate& gate : rollout.gates()) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(gate.name()));
    if (name.gate == id) return gate;
  }
  return FindGateAtUpgrade(tx, {.app = run.target.app, .gate = id});
}

}  // namespace serin::admin

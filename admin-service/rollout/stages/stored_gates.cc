#include "admin-service/rollout/stages/stored_gates.h"

#include <algorithm>

#include "admin-service/core/conventions.h"
#include "admin-service/gates/probe.h"
#include "admin-service/outbound/endpoint_store.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using StoredProbe = internal::v1::HealthGateMemory::Probe;

constexpr absl::Duration kLongestUsualInterval = absl::Seconds(15);

absl::Duration IntervalFor(const v1::Gate& gate, absl::Duration bake, const StoredProbe& probe) {
  const absl::Duration usual = std::clamp(bake / 10, absl::Seconds(1), kLongestUsualInterval);
  if (!gate.has_interval()) return usual;
  const absl::Duration own = rpc::FromProto(gate.interval());
  // Or one bad moment would hold the step for a whole interval, which may be past its timeout.
  const bool holds = probe.reading().outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE;
  return holds ? std::min(own, usual) : own;
}

absl::Status Probe(StageContext& context, const std::string& id, absl::Duration bake,
                   const ProbeSubject& subject, internal::v1::HealthGateMemory& memory) {
  StoredProbe& probe = (*memory.mutable_probes())[id];
  const int64_t now_ms = absl::ToInt64Milliseconds(context.elapsed());
  const absl::StatusOr<v1::Gate> gate = context.PinnedGate(Id(id));
  absl::StatusOr<outbound::Request> request =
      gate.ok() ? RequestTo(context.read().tx(), gate->endpoint(), subject.target) : gate.status();
  if (absl::IsNotFound(request.status())) {
    *probe.mutable_reading() = ReadingFrom(v1::Gate(), request.status());
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(request.status());

  if (!probe.has_asking_ms()) {
    const bool due =
        !probe.has_reading() || probe.asked_ms() < memory.baked_at_ms() ||
        absl::Milliseconds(now_ms - probe.asked_ms()) >= IntervalFor(*gate, bake, probe);
    if (!due) return absl::OkStatus();
    probe.set_asking_ms(now_ms);
  }
  request = ProbeRequestFor(*gate, subject, *std::move(request));
  RETURN_IF_ERROR(request.status());
  const auto* answer = context.Ask(absl::StrCat(id, " ", probe.asking_ms()), *std::move(request));
  if (answer == nullptr) return absl::OkStatus();
  *probe.mutable_reading() = ReadingFrom(
      *gate, *answer, subject.step_age - absl::Milliseconds(now_ms - probe.asking_ms()));
  *probe.mutable_reading()->mutable_time() = ToTimestamp(context.now());
  probe.set_asked_ms(probe.asking_ms());
  probe.clear_asking_ms();
  return absl::OkStatus();
}

}  // namespace

absl::Status ProbeStoredGates(StageContext& context, const verdict::Criteria& criteria,
                              const verdict::Situation& situation, const Addresses& addresses,
                              internal::v1::HealthGateMemory& memory) {
  if (criteria.gates.empty() || (situation.clients && situation.clients->served == 0))
    return absl::OkStatus();
  const verdict::PodHealth pods = situation.pods.value_or(verdict::PodHealth());
  const absl::Time began = std::max(context.start_time().value_or(context.now()),
                                    absl::FromUnixMicros(memory.restart_micros()));
  const ProbeSubject subject{context.run().name.str(), context.run().target, addresses.on_branch,
                             addresses.off_branch,     pods.canary,          pods.stable,
                             context.now() - began};
  for (const std::string& id : criteria.gates)
    RETURN_IF_ERROR(Probe(context, id, criteria.bake, subject, memory));
  return absl::OkStatus();
}

}  // namespace serin::admin

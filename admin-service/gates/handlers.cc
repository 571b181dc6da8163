#include "admin-service/gates/handlers.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/gates/gate_store.h"
#include "admin-service/gates/owner.h"
#include "admin-service/gates/probe.h"
#include "admin-service/outbound/endpoint_store.h"
#include "common/base/error.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

absl::Status CheckGateFields(const v1::Gate& gate) {
  const auto refuse = [](absl::string_view why) { return Error(reasons::kInvalidField, why); };
  RETURN_IF_ERROR(CheckTextFields(gate));
  const absl::Duration interval = rpc::FromProto(gate.interval());
  if (gate.has_interval() && (interval < absl::Seconds(1) || interval > absl::Hours(1))) {
    return refuse("the interval must be from 1 second to 1 hour");
  }
  const bool bounded = gate.has_min() || gate.has_max();
  if (gate.kind() == v1::Gate::KIND_WEBHOOK) {
    if (bounded || !gate.query().empty()) return refuse("a webhook has no query, min or max");
    return absl::OkStatus();
  }
  if (gate.kind() != v1::Gate::KIND_PROMETHEUS) return refuse("a gate needs a kind");
  if (absl::StripAsciiWhitespace(gate.query()).empty()) return refuse("the query is empty");
  if (!bounded) return refuse("a query needs a min or a max, or it could never fail");
  if (!std::isfinite(gate.min()) || !std::isfinite(gate.max())) {
    return refuse("min and max must be finite numbers");
  }
  if (gate.has_min() && gate.has_max() && gate.min() > gate.max()) {
    return refuse("min is above max, so the query could never pass");
  }
  return absl::OkStatus();
}

absl::Status CheckGate(Read& read, const ResourceName& name, bool force, v1::Gate& gate) {
  RETURN_IF_ERROR(CheckGateFields(gate));
  ASSIGN_OR_RETURN(const Id endpoint_id, Id::Parse(IdKind::kEndpoint, gate.endpoint()));
  gate.set_endpoint(endpoint_id.str());
  ASSIGN_OR_RETURN(const PlanOwner owner, PlanOwner::Of(read.tx(), name));
  const ResourceName app{.app = owner.app};
  ASSIGN_OR_RETURN(const auto endpoint, RequestTo(read.tx(), gate.endpoint(), app));
  RETURN_IF_ERROR(ProbeRequestFor(gate, {.target = app}, endpoint).status());
  if (force || gate.kind() != v1::Gate::KIND_PROMETHEUS) return absl::OkStatus();
  const auto try_query = [=] { return TryQuery(gate, app, endpoint); };
  ASSIGN_OR_RETURN(const absl::Status* tried, read.tx().CallOutside<absl::Status>(
                                                  gate.endpoint() + " " + gate.query(), try_query));
  return *tried;
}

absl::StatusOr<v1::Gate> CreateGate(Write& write, const v1::CreateGateRequest& request) {
  ASSIGN_OR_RETURN(ResourceName name, PlanOwner::ParseParent(request.parent()));
  ASSIGN_OR_RETURN(name.gate, Id::Parse(IdKind::kGate, request.gate_id()));
  v1::Gate gate = request.gate();
  RETURN_IF_ERROR(CheckGate(write, name, request.force(), gate));
  return InsertGate(write, name, gate);
}

absl::StatusOr<v1::Gate> GetGate(Read& read, const v1::GetGateRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kGate}));
  return FindGate(read.tx(), name);
}

absl::StatusOr<v1::ListGatesResponse> ListGates(Read& read, const v1::ListGatesRequest& request) {
  ASSIGN_OR_RETURN(const auto app, PlanOwner::ParseParent(request.parent()));
  return ListGatePage(read.tx(), app, request);
}

absl::StatusOr<v1::Gate> UpdateGate(Write& write, const v1::UpdateGateRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.gate().name(), {NameKind::kGate}));
  ASSIGN_OR_RETURN(v1::Gate gate, FindGate(write.tx(), name));
  RETURN_IF_ERROR(CheckEtag(request.gate().etag(), gate.etag(), Describe(name)));
  RETURN_IF_ERROR(ApplyUpdate(request.update_mask(), request.gate(),
                              {"endpoint", "query", "min", "max", "interval", "description"},
                              gate));
  RETURN_IF_ERROR(CheckGate(write, name, request.force(), gate));
  return SaveGate(write, name, gate);
}

absl::StatusOr<google::protobuf::Empty> DeleteGate(Write& write,
                                                   const v1::DeleteGateRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kGate}));
  RETURN_IF_ERROR(CheckNoStrategyUses(write.tx(), name));
  RETURN_IF_ERROR(RemoveGate(write, name));
  return google::protobuf::Empty();
}

}  // namespace

void AddGateHandlers(Router& router) {
  router.AddAll(CreateGate, GetGate, ListGates, UpdateGate, DeleteGate);
}

}  // namespace serin::admin

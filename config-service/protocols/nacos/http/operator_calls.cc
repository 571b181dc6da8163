#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/base/quote.h"
#include "config-service/protocols/nacos/http/answers.h"
#include "config-service/protocols/nacos/http/call.h"

namespace serin::config::nacos_api {
namespace {

// Answers once this replica has the change, or has failed to catch up, so that the caller's next
// read here finds it.
template <typename Response, typename Request, typename Answer>
absl::Status Forward(const Call& call, const Request& request, const Answer& answer) {
  call.backend.operators.Call<Response>(
      call.credentials.login().secret(), request,
      [&gate = call.discovery().gate(), reply = call.reply, missing = call.status_if_missing,
       answer](const auto& response) {
        if (!response.ok()) {
          reply->Send(Failure(response.status(), missing));
          return;
        }
        gate.Await(response->revision(), [reply, answer, changed = *response](const auto&) {
          reply->Send(answer(changed));
        });
      });
  return absl::OkStatus();
}

template <typename Response, typename Request>
absl::Status Forward(const Call& call, const Request& request) {
  return Forward<Response>(call, request,
                           [](const Response& response) { return Ok(response.revision()); });
}

absl::StatusOr<v1::UpdateInstanceRequest> UpdateOfInstance(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Instance(call.discovery().environment()));
  v1::UpdateInstanceRequest request;
  request.set_name(name.str());
  return request;
}

absl::Status EditOverlay(const Call& call, v1::OverlayEdit edit) {
  ASSIGN_OR_RETURN(v1::UpdateInstanceRequest request, UpdateOfInstance(call));
  ASSIGN_OR_RETURN(*edit.mutable_set(), call.parameters.InstanceFields());
  *request.mutable_edit() = std::move(edit);
  return Forward<v1::Instance>(call, request);
}

absl::Status EditBatch(const Call& call, v1::OverlayEdit edit) {
  RETURN_IF_ERROR(call.parameters.Require("metadata"));
  ASSIGN_OR_RETURN(const auto service, call.parameters.Service(call.discovery().environment()));
  v1::BatchUpdateInstancesRequest request;
  request.set_parent(service.str());
  *request.mutable_edit() = std::move(edit);
  if (call.parameters.Has("instances")) {
    // Nacos takes a list that is empty, or that it cannot read, for all of them.
    ASSIGN_OR_RETURN(const std::vector<Parameters> instances,
                     Parameters::OfList("instances", call.parameters.Text("instances")));
    if (instances.empty()) {
      return Error(reasons::kInvalidField, "Param 'instances' is empty; leave it out to mean all");
    }
    for (const Parameters& instance : instances) {
      ASSIGN_OR_RETURN(const registry::InstanceAddress address, instance.Address());
      request.add_instances(address.id().str());
    }
  }
  request.set_all(request.instances().empty());
  using Response = v1::BatchUpdateInstancesResponse;
  return Forward<Response>(call, request,
                           [&discovery = call.discovery(), service](const Response& response) {
                             std::vector<SharedInstance> instances;
                             ResourceName name = service;
                             for (const std::string& id : response.instances()) {
                               name.instance = Id(id);
                               if (const auto found = discovery.Find(name); found.ok())
                                 instances.push_back(*found);
                             }
                             return Updated(instances, response.revision());
                           });
}

absl::StatusOr<std::string> SelectorIn(const Parameters& parameters) {
  if (!parameters.Has("selector")) return "";
  ASSIGN_OR_RETURN(const auto selector,
                   Parameters::OfObject("selector", parameters.Text("selector")));
  const std::string type = selector.Text("type");
  if (type == "none") return "";
  if (type == "label") return selector.Text("expression");
  return Error(reasons::kInvalidField, "the selector's type is ", Quote(type),
               ", but must be none or label");
}

absl::StatusOr<v1::Service> ServiceIn(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Service(call.discovery().environment()));
  ASSIGN_OR_RETURN(const auto threshold, call.parameters.Number("protectThreshold"));
  v1::Service service;
  service.set_name(name.str());
  service.set_protect_threshold(threshold.value_or(0));
  ASSIGN_OR_RETURN(*service.mutable_metadata(), call.parameters.Metadata());
  ASSIGN_OR_RETURN(*service.mutable_selector(), SelectorIn(call.parameters));
  return service;
}

}  // namespace

absl::Status ReplaceOverlay(const Call& call) {
  v1::OverlayEdit edit;
  edit.set_clear(true);
  return EditOverlay(call, std::move(edit));
}

absl::Status PatchOverlay(const Call& call) {
  v1::OverlayEdit edit;
  edit.set_clear_metadata(call.parameters.Has("metadata"));
  return EditOverlay(call, std::move(edit));
}

absl::Status SetKeysOfBatch(const Call& call) {
  v1::OverlayEdit edit;
  ASSIGN_OR_RETURN(*edit.mutable_set()->mutable_metadata(), call.parameters.Metadata());
  return EditBatch(call, std::move(edit));
}

absl::Status ClearKeysOfBatch(const Call& call) {
  ASSIGN_OR_RETURN(const registry::Metadata metadata, call.parameters.Metadata());
  v1::OverlayEdit edit;
  for (const auto& [key, value] : metadata) edit.add_clear_keys(key);
  return EditBatch(call, std::move(edit));
}

absl::Status SetHealth(const Call& call) {
  ASSIGN_OR_RETURN(v1::UpdateInstanceRequest request, UpdateOfInstance(call));
  RETURN_IF_ERROR(call.parameters.Require("healthy"));
  ASSIGN_OR_RETURN(const std::optional<bool> healthy, call.parameters.Flag("healthy"));
  request.set_healthy(healthy == true);
  return Forward<v1::Instance>(call, request);
}

absl::Status CreateService(const Call& call) {
  v1::CreateServiceRequest request;
  ASSIGN_OR_RETURN(*request.mutable_service(), ServiceIn(call));
  request.set_name(request.service().name());
  request.set_for_nacos_users(true);
  return Forward<v1::Service>(call, request);
}

absl::Status UpdateService(const Call& call) {
  RETURN_IF_ERROR(call.parameters.Require("protectThreshold"));
  v1::UpdateServiceRequest request;
  ASSIGN_OR_RETURN(*request.mutable_service(), ServiceIn(call));
  for (const char* field : {"protect_threshold", "metadata", "selector"}) {
    request.mutable_update_mask()->add_paths(field);
  }
  return Forward<v1::Service>(call, request);
}

absl::Status DeleteService(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Service(call.discovery().environment()));
  v1::DeleteServiceRequest request;
  request.set_name(name.str());
  return Forward<v1::RegistryChange>(call, request);
}

}  // namespace serin::config::nacos_api

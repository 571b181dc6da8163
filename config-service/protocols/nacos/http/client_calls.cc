#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "config-service/protocols/nacos/http/answers.h"
#include "config-service/protocols/nacos/http/call.h"
#include "config-service/protocols/nacos/http/registration.h"
#include "config-service/protocols/nacos/identity.h"
#include "config-service/protocols/nacos/shapes.h"

namespace serin::config::nacos_api {
namespace {

Forwarder::Done AnsweringOk(const Call& call) {
  return [reply = call.reply, credentials = call.credentials,
          missing = call.status_if_missing](const absl::StatusOr<int64_t>& revision) {
    reply->Send(revision.ok() ? Ok(*revision)
                              : Failure(credentials.Explain(revision.status()), missing));
  };
}

absl::StatusOr<int64_t> PageNumber(const Parameters& parameters, absl::string_view name) {
  RETURN_IF_ERROR(parameters.Require(name));
  ASSIGN_OR_RETURN(const std::optional<int64_t> number, parameters.Integer(name));
  return number.value_or(0);
}

}  // namespace

absl::Status RegisterInstance(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Instance(call.discovery().environment()));
  ASSIGN_OR_RETURN(auto operation, RegistrationIn(call.parameters));
  call.discovery().Register(call.caller(), name, std::move(operation), AnsweringOk(call));
  return absl::OkStatus();
}

absl::Status DeregisterInstance(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Instance(call.discovery().environment()));
  ASSIGN_OR_RETURN(const std::optional<bool> ephemeral, call.parameters.Flag("ephemeral"));
  ASSIGN_OR_RETURN(const registry::Metadata metadata, call.parameters.Metadata());
  call.discovery().Deregister(call.caller(), name, IdentityIn(metadata), !ephemeral.value_or(true),
                              AnsweringOk(call));
  return absl::OkStatus();
}

absl::Status UpdateOwnInstance(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Instance(call.discovery().environment()));
  ASSIGN_OR_RETURN(v1::Instance::Overlay fields, call.parameters.InstanceFields());
  call.discovery().Update(call.caller(), name, std::move(fields), AnsweringOk(call));
  return absl::OkStatus();
}

absl::Status Beat(const Call& call) {
  const bool is_full = call.parameters.Has("beat");
  Parameters instance = call.parameters;
  if (is_full) {
    ASSIGN_OR_RETURN(const auto beat, Parameters::OfObject("beat", call.parameters.Text("beat")));
    instance = beat.Over(call.parameters);
  }
  // Not the beat's own, which a signature does not cover.
  ASSIGN_OR_RETURN(const auto service, call.parameters.Service(call.discovery().environment()));
  ASSIGN_OR_RETURN(const registry::InstanceAddress address, instance.Address());
  const auto known = call.discovery().Heartbeat(call.caller(), address.In(service));
  if (!absl::IsNotFound(known.status())) {
    RETURN_IF_ERROR(known.status());
    call.reply->Send(BeatTaken(BeatInterval((*known)->registration())));
  } else if (is_full) {
    // The Node client never registers again, and relies on this.
    ASSIGN_OR_RETURN(const auto operation, RegistrationIn(instance));
    call.discovery().Register(
        call.caller(), address.In(service), operation,
        [reply = call.reply, interval = BeatInterval(operation.registration())](const auto& done) {
          reply->Send(done.ok() ? BeatTaken(interval) : Failure(done.status()));
        });
  } else {
    call.reply->Send(BeatUnknown());
  }
  return absl::OkStatus();
}

absl::Status ListInstances(const Call& call) {
  ASSIGN_OR_RETURN(const auto service, call.parameters.Service(call.discovery().environment()));
  ASSIGN_OR_RETURN(const std::optional<bool> healthy_only, call.parameters.Flag("healthyOnly"));
  const std::string clusters = call.parameters.Text("clusters");
  ASSIGN_OR_RETURN(const Selection selection,
                   Selection::From(absl::StrSplit(clusters, ',', absl::SkipWhitespace()),
                                   healthy_only.value_or(false), /*labels=*/{}));
  ASSIGN_OR_RETURN(const auto listed, call.discovery().List(call.caller(), service, selection));
  call.reply->Send(ServiceInfo(listed, service, clusters, call.backend.options.poll_interval));
  return absl::OkStatus();
}

absl::Status GetInstance(const Call& call) {
  ASSIGN_OR_RETURN(const auto name, call.parameters.Instance(call.discovery().environment()));
  RETURN_IF_ERROR(call.discovery().AdmitReader(call.caller(), name));
  ASSIGN_OR_RETURN(const SharedInstance instance, call.discovery().Find(name));
  call.reply->Send(InstanceDetail(instance, name));
  return absl::OkStatus();
}

absl::Status GetService(const Call& call) {
  ASSIGN_OR_RETURN(const auto service, call.parameters.Service(call.discovery().environment()));
  ASSIGN_OR_RETURN(const auto listed, call.discovery().List(call.caller(), service, {}));
  if (listed.listing->service().name().empty()) return registry::ServiceNotFound(service);
  call.reply->Send(ServiceDetail(*listed.listing));
  return absl::OkStatus();
}

absl::Status ListServices(const Call& call) {
  ASSIGN_OR_RETURN(const int64_t page, PageNumber(call.parameters, "pageNo"));
  ASSIGN_OR_RETURN(const int64_t size, PageNumber(call.parameters, "pageSize"));
  ASSIGN_OR_RETURN(
      const ResourceName group,
      registry::GroupName(call.discovery().environment(), call.parameters.Text("namespaceId"),
                          call.parameters.Text("groupName")));
  ASSIGN_OR_RETURN(const auto names, call.discovery().ServicesIn(call.caller(), group));
  ASSIGN_OR_RETURN(const std::vector<std::string> shown, PageOf(names, page, size));
  call.reply->Send(ServiceNames(shown, names.size()));
  return absl::OkStatus();
}

}  // namespace serin::config::nacos_api

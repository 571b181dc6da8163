#include "serin/sdk/registry.h"

#include <stdexcept>

#include "utf8.h"

#include "client/cpp/list_follower.h"
#include "client/cpp/registrant.h"
#include "common/base/quote.h"
#include "common/model/id.h"

namespace serin::sdk {
namespace {

// Protobuf could not send anything else.
const std::string& CheckedText(const std::string& text) {
  if (utf8::is_valid(text.begin(), text.end())) return text;
  throw std::invalid_argument(Quote(text) + " is not UTF-8");
}

void CopyMetadata(const Metadata& from, google::protobuf::Map<std::string, std::string>& to) {
  for (const auto& [key, value] : from) to[CheckedText(key)] = CheckedText(value);
}

// Names are checked here too, since they go into the cache's paths and the log.
std::string OptionalName(IdKind kind, const std::string& name) {
  return name.empty() ? name : ValueOrThrow(Id::Parse(kind, name)).str();
}

template <typename Request>
Request RequestAbout(const ServiceId& service, const Options& options) {
  Request request;
  request.mutable_caller()->set_app(options.app);
  request.mutable_caller()->set_environment(options.environment);
  request.mutable_service()->set_tenant(OptionalName(IdKind::kTenant, service.tenant));
  request.mutable_service()->set_group(OptionalName(IdKind::kGroup, service.group));
  request.mutable_service()->set_name(
      ValueOrThrow(Id::Parse(IdKind::kService, service.name)).str());
  return request;
}

void ThrowIfRefused(const ConnectionStatus& status) {
  if (status.refusal == Refusal::kSettings) throw std::invalid_argument(status.error);
}

}  // namespace

ConnectionStatus Registration::connection() const { return registrant_->status(); }

InstanceList Service::list() const { return follower_->list(); }
ConnectionStatus Service::connection() const { return follower_->status(); }

Registry::Registry(Options options)
    : context_(std::make_shared<RegistryContext>(std::move(options))) {}

Registration Registry::Register(const ServiceId& service, const Announcement& instance) const {
  const Options& options = context_->options;
  auto request = RequestAbout<client::v1::HoldRequest>(service, options);
  client::v1::Announcement& said = *request.mutable_instance();
  said.mutable_address()->set_ip(CheckedText(instance.ip.empty() ? options.ip : instance.ip));
  said.mutable_address()->set_port(instance.port);
  said.mutable_address()->set_cluster(OptionalName(IdKind::kCluster, instance.cluster));
  said.set_weight(instance.weight);
  said.set_enabled(instance.enabled);
  CopyMetadata(instance.metadata, *said.mutable_metadata());
  said.set_identity(
      CheckedText(instance.identity.empty() ? ClientIdOf(options) : instance.identity));

  Registration registration(std::make_shared<Registrant>(context_, std::move(request)));
  ThrowIfRefused(registration.connection());
  return registration;
}

Service Registry::Subscribe(const ServiceId& service, Query query) const {
  auto request = RequestAbout<client::v1::QueryRequest>(service, context_->options);
  for (const std::string& cluster : query.clusters) {
    request.add_clusters(ValueOrThrow(Id::Parse(IdKind::kCluster, cluster)).str());
  }
  CopyMetadata(query.labels, *request.mutable_labels());

  Service followed(
      std::make_shared<ListFollower>(context_, std::move(request), std::move(query.listener)));
  ThrowIfRefused(followed.connection());
  return followed;
}

}  // namespace serin::sdk

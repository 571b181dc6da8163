#include "portal-service/apollo/publishing.h"

#include "common/apollo/release_message.h"
#include "common/base/error.h"
#include "portal-service/apollo/objects.h"

namespace serin::portal {
namespace {

absl::StatusOr<v1::ReleaseOutcome> MakeEmergencyRelease(const Exchange& exchange,
                                                        const ResourceName& resource,
                                                        const v1::Action& action,
                                                        const std::string& reason) {
  v1::CreateChangeRequestRequest request;
  request.set_parent(ResourceName{.app = resource.app}.str());
  *request.mutable_action() = action;
  request.set_reason(reason);
  request.set_emergency(true);
  ASSIGN_OR_RETURN(const auto made, exchange.Call<v1::ChangeRequest>(request));
  v1::ReleaseOutcome outcome;
  if (!made.reply().UnpackTo(&outcome))
    return absl::InternalError(made.name() + " was not applied");
  return outcome;
}

}  // namespace

absl::StatusOr<PublishOptions> PublishOptions::Read(Exchange& exchange,
                                                    apollo::ObjectReader& body) {
  PublishOptions options{
      .message = apollo::ReleaseMessage{body.Required("releaseTitle"), body.Text("releaseComment")}
                     .Joined(),
      .is_emergency = body.Flag("isEmergencyPublish")};
  const std::string releaser = body.Required("releasedBy");
  RETURN_IF_ERROR(body.status());
  ASSIGN_OR_RETURN(options.force, exchange.Flag("force"));
  RETURN_IF_ERROR(exchange.ActFor(releaser));
  return options;
}

absl::StatusOr<Json> PublishOptions::Publish(const Exchange& exchange, const ResourceName& resource,
                                             const std::string& etag) const {
  v1::Action action;
  v1::PublishRequest& request = *action.mutable_publish();
  request.set_name(resource.str());
  request.set_message(message);
  request.set_etag(etag);
  request.set_force(force);
  request.set_even_if_unchanged(true);
  return MakeRelease(exchange, resource, request, action);
}

absl::StatusOr<Json> PublishOptions::MakeRelease(const Exchange& exchange,
                                                 const ResourceName& resource,
                                                 const rpc::Message& call,
                                                 const v1::Action& action) const {
  absl::StatusOr<v1::ReleaseOutcome> outcome = exchange.Call<v1::ReleaseOutcome>(call);
  // Scripts set the flag by habit, so it counts only where something is in the way.
  if (is_emergency && (HasReason(outcome.status(), reasons::kApprovalRequired) ||
                       HasReason(outcome.status(), reasons::kFrozen))) {
    outcome = MakeEmergencyRelease(exchange, resource, action, message);
  }
  RETURN_IF_ERROR(outcome.status());
  return ReleaseObject(exchange, outcome->release().name());
}

absl::StatusOr<Json> ReleaseObject(const Exchange& exchange, const std::string& release_name) {
  v1::GetReleaseRequest request;
  request.set_name(release_name);
  request.set_over_parent(true);
  ASSIGN_OR_RETURN(const auto release, exchange.Call<v1::Release>(request));
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(release.name()));
  // Appended, since inserting searches all the keys so far.
  Json::object_t configurations;
  for (const v1::Release::Entry& entry : release.entries()) {
    configurations.emplace_back(entry.key(), entry.value());
  }

  const auto message = apollo::ReleaseMessage::Split(release.message());
  Json object = ResourceObject(name);
  object["id"] = release.id();
  object["name"] = message.title;
  object["configurations"] = std::move(configurations);
  object["comment"] = message.comment;
  return WithAudit(std::move(object),
                   {release.on_behalf_of().empty() ? release.author() : release.on_behalf_of(),
                    release.create_time()});
}

}  // namespace serin::portal

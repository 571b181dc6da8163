#include "portal-service/apollo/publishing.h"

#include "common/apollo/release_message.h"
#include "common/model/api/action.h"
#include "portal-service/apollo/objects.h"

namespace serin::portal {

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
  v1::PublishRequest request;
  request.set_name(resource.str());
  request.set_message(message);
  request.set_etag(etag);
  request.set_force(force);
  request.set_even_if_unchanged(true);
  return MakeRelease(exchange, request);
}

absl::StatusOr<Json> PublishOptions::MakeRelease(const Exchange& exchange,
                                                 rpc::Message& call) const {
  // Scripts set the flag by habit, so it counts only where something is in the way.
  if (is_emergency) {
    rpc::MutableChangeOptions(call).set_if_blocked(v1::ChangeOptions::IF_BLOCKED_EMERGENCY);
  }
  ASSIGN_OR_RETURN(const auto outcome, exchange.Call<v1::ReleaseOutcome>(call));
  return ReleaseObject(exchange, outcome.release().name());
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

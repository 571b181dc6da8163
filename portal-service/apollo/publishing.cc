#include "portal-service/apollo/publishing.h"

#include "common/apollo/release_message.h"
#include "common/base/error.h"
#include "common/model/content.h"
#include "portal-service/apollo/objects.h"

namespace serin::portal {
namespace {

Content ContentOf(const v1::Release& release) {
  Content content;
  for (const v1::Release::Entry& entry : release.entries()) {
    content.push_back({entry.key(), entry.deleted() ? std::nullopt : std::optional(entry.value())});
  }
  return content;
}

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
  ASSIGN_OR_RETURN(const auto release,
                   (exchange.Get<v1::GetReleaseRequest, v1::Release>(outcome->release().name())));
  return ReleaseObject(exchange, release);
}

absl::StatusOr<v1::Release> ParentsRelease(const Exchange& exchange, const ResourceName& resource) {
  if (resource.branch.empty()) return v1::Release();
  auto parent = exchange.Get<v1::GetReleaseRequest, v1::Release>(resource.Namespace().str());
  return HasReason(parent.status(), reasons::kNotPublished) ? v1::Release() : std::move(parent);
}

absl::StatusOr<Json> ReleaseObject(const Exchange& exchange, const v1::Release& release) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(release.name()));
  ASSIGN_OR_RETURN(const v1::Release parent, ParentsRelease(exchange, name));
  const Content inherited = ContentOf(parent);
  const Content own = ContentOf(release);
  // Appended, since inserting searches all the keys so far.
  Json::object_t configurations;
  for (const Entry* entry : Overlay(RefsTo(inherited), RefsTo(own)))
    configurations.emplace_back(entry->key, entry->value.value_or(""));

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

// Publishing and rolling back. Apollo's rollback makes no release, so where Serin's has made one,
// these routes show the release that it restored.

#include "absl/strings/numbers.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "portal-service/apollo/publishing.h"
#include "portal-service/apollo/routes.h"

namespace serin::portal {
namespace {

absl::StatusOr<v1::Release> Restored(const Exchange& exchange, v1::Release release) {
  while (release.kind() == v1::Release::KIND_ROLLBACK && !release.source().empty()) {
    ASSIGN_OR_RETURN(release, (exchange.Get<v1::GetReleaseRequest, v1::Release>(release.source())));
  }
  return release;
}

absl::StatusOr<Json> PublishDraft(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  ASSIGN_OR_RETURN(const PublishOptions options, PublishOptions::Read(exchange, body));
  return options.Publish(exchange, resource);
}

absl::StatusOr<Json> GetLatest(Exchange& exchange, const ResourceName& resource) {
  const auto current = exchange.Get<v1::GetReleaseRequest, v1::Release>(resource.str());
  if (HasReason(current.status(), reasons::kNotPublished)) return Json();
  RETURN_IF_ERROR(current.status());
  ASSIGN_OR_RETURN(const v1::Release release, Restored(exchange, *current));
  return ReleaseObject(exchange, release.name());
}

absl::StatusOr<ResourceName> Locate(const Exchange& exchange, const ResourceName& environment,
                                    const std::string& id) {
  int64_t number = 0;
  if (!absl::SimpleAtoi(id, &number))
    return Error(reasons::kInvalidField, Quote(id), " is not the id of a release");
  v1::LocateReleaseRequest request;
  request.set_environment(environment.str());
  request.set_id(number);
  ASSIGN_OR_RETURN(const auto release, exchange.Call<v1::Release>(request));
  return ResourceName::Parse(release.name());
}

// Whether a later rollback, up to release `current`, went back past `release`.
absl::StatusOr<bool> IsAbandoned(const Exchange& exchange, const ResourceName& release,
                                 int64_t current) {
  v1::ListReleasesRequest request;
  request.set_parent(release.WithRelease(0).str());
  ASSIGN_OR_RETURN(const auto later,
                   rpc::ListAll(exchange, request, &v1::ListReleasesResponse::releases,
                                current - release.release));
  return std::ranges::any_of(later, [&](const v1::Release& one) {
    const auto source = ResourceName::Parse(one.source());
    return one.kind() == v1::Release::KIND_ROLLBACK && source.ok() &&
           source->release < release.release;
  });
}

absl::StatusOr<int64_t> NumberToRestore(const Exchange& exchange, const ResourceName& environment,
                                        const ResourceName& from, int64_t current) {
  const std::string id = exchange.Parameter("toReleaseId");
  ASSIGN_OR_RETURN(const ResourceName to, Locate(exchange, environment, id));
  if (to.WithRelease(0) != from.WithRelease(0) || to.release >= from.release) {
    return Error(reasons::kInvalidField, "release ", id,
                 " is not an earlier one of the same namespace");
  }
  ASSIGN_OR_RETURN(const bool abandoned, IsAbandoned(exchange, to, current));
  if (abandoned) return Error(reasons::kInvalidField, "release ", id, " has been rolled back");
  return to.release;
}

absl::StatusOr<Json> RollBack(Exchange& exchange, const ResourceName& environment) {
  RETURN_IF_ERROR(exchange.ActForOperator());
  const bool has_target = !exchange.Parameter("toReleaseId").empty();
  const absl::StatusOr<ResourceName> from = Locate(exchange, environment, exchange.Path("id"));
  if (absl::IsNotFound(from.status()) && !has_target)
    return Error(reasons::kInvalidField, from.status().message());
  RETURN_IF_ERROR(from.status());
  const ResourceName owner = from->WithRelease(0);
  ASSIGN_OR_RETURN(const auto current,
                   (exchange.Get<v1::GetReleaseRequest, v1::Release>(owner.str())));
  ASSIGN_OR_RETURN(const v1::Release live, Restored(exchange, current));
  if (live.number() != from->release) {
    return Error(reasons::kStaleRelease, "the current release of ", owner.target(), " is ",
                 live.id());
  }

  v1::RollbackRequest request;
  request.set_name(owner.str());
  request.set_from_release(current.number());
  request.set_alone(true);
  request.set_keep_draft(true);
  ASSIGN_OR_RETURN(const bool force, exchange.Flag("force"));
  request.set_force(force);
  if (has_target) {
    ASSIGN_OR_RETURN(const int64_t number,
                     NumberToRestore(exchange, environment, *from, current.number()));
    request.set_to_release(number);
  } else if (live.number() == 1) {
    return Error(reasons::kNoEarlierRelease, owner.target(), " has no earlier release");
  }
  RETURN_IF_ERROR(exchange.Do(request));
  return Json();
}

}  // namespace

std::vector<Route> ReleaseRoutes() {
  return {{"POST", "N/releases", PublishDraft},
          {"POST", "N/branches/{branch}/releases", PublishDraft},
          {"GET", "N/releases/latest", GetLatest},
          {"PUT", "envs/{env}/releases/{id}/rollback", RollBack}};
}

}  // namespace serin::portal

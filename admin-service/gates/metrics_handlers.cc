#include <map>

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/gates/handlers.h"
#include "admin-service/gates/members.h"
#include "admin-service/gates/reported_traffic.h"
#include "admin-service/gates/series.h"
#include "admin-service/gates/series_store.h"
#include "admin-service/gates/traffic_feed.h"
#include "admin-service/outbound/endpoint_store.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

using AppSeries = v1::FindSeriesResponse::App;

// One app's live clients, and the question about them.
struct Search {
  AppSeries shown;
  std::vector<v1::Series> candidates;
  ClientLabels labels;
  std::optional<outbound::Request> request;
};

absl::StatusOr<Search> SearchFor(db::Transaction& tx, const EnvironmentRecord& env, const Id& app,
                                 const std::string& endpoint_id) {
  ASSIGN_OR_RETURN(const std::vector<StoredSession> sessions, LoadServedSessions(tx, env.id, app));
  std::vector<Observation> observations;
  for (const StoredSession& stored : sessions) {
    observations.push_back(
        {.client = stored.session.client(), .session_id = stored.session.id(), .streams = true});
    observations.back().client.set_watching(true);
  }
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  const std::vector<verdict::Member> members = MembersOf(observations, now, now);
  ASSIGN_OR_RETURN(const v1::Series own, LoadAppSeries(tx, app));
  ASSIGN_OR_RETURN(const Reporting reporting, FindReporting(tx, env.id, observations, now));
  Search search{.candidates = CandidateSeries(own), .labels = ClientLabels(members)};
  search.shown.set_name(ResourceName{.app = app}.str());
  search.shown.set_clients(static_cast<int>(members.size()));
  search.shown.set_reporting(reporting.clients);

  if (endpoint_id.empty()) {
    search.shown.set_message(Describe(env.name) + " has no metrics");
    return search;
  }
  const auto endpoint = RequestTo(tx, endpoint_id, {.app = app, .env = env.name.env});
  if (!absl::IsNotFound(endpoint.status())) RETURN_IF_ERROR(endpoint.status());
  if (!endpoint.ok()) {
    search.shown.set_message(absl::StrCat("it may not use endpoint ", endpoint_id));
  } else if (search.labels.empty()) {
    search.shown.set_message("no client has an id or address of its own");
  } else {
    search.request = SearchRequest(search.candidates, search.labels, *endpoint);
    search.request->timeout = absl::Seconds(4);
  }
  return search;
}

absl::StatusOr<std::vector<AppSeries>> RunSearches(std::vector<Search> searches) {
  std::vector<AppSeries> all;
  for (Search& search : searches) {
    if (search.request) {
      const absl::StatusOr<FoundSeries> found =
          FoundIn(outbound::Post(*search.request), search.candidates, search.labels);
      if (HasReason(found.status(), reasons::kInvalidQuery)) {
        search.shown.set_message(std::string(found.status().message()));
      } else {
        RETURN_IF_ERROR(Prefixed("cannot look for series", found.status()));
        search.shown.set_measured(found->clients);
        search.shown.set_interval_seconds(absl::ToDoubleSeconds(found->interval));
        if (found->series) *search.shown.mutable_series() = *found->series;
      }
    }
    all.push_back(std::move(search.shown));
  }
  return all;
}

absl::StatusOr<v1::FindSeriesResponse> FindSeries(Read& read,
                                                  const v1::FindSeriesRequest& request) {
  constexpr int kMostApps = 10;
  constexpr absl::string_view kApps = R"sql(
    SELECT name FROM apps a
    WHERE $2 IN ('', name_key) AND name_key > $3 AND EXISTS (
      SELECT FROM client_sessions WHERE environment_id = $1 AND app_key = a.name_key
        AND coalesce(depart_time > now(), true))
    ORDER BY name_key LIMIT $4)sql";
  db::Transaction& tx = read.tx();
  ASSIGN_OR_RETURN(
      const auto parent,
      ResourceName::Parse(request.parent(), {NameKind::kEnvironment, NameKind::kAppEnvironment}));
  if (!parent.app.empty()) RETURN_IF_ERROR(FindApp(tx, parent).status());
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, parent));
  const std::string& endpoint =
      request.endpoint().empty() ? env.resource.metrics() : request.endpoint();
  const PageRequest page(request);
  ASSIGN_OR_RETURN(int size, page.Size());
  size = std::min(size, kMostApps);
  ASSIGN_OR_RETURN(const std::string cursor, page.Cursor());
  ASSIGN_OR_RETURN(std::vector<std::string> apps,
                   QueryColumn(tx, "name", kApps, {env.id, parent.app.key(), cursor, size + 1}));
  v1::FindSeriesResponse response;
  if (std::ssize(apps) > size) {
    apps.pop_back();
    response.set_next_page_token(page.TokenFor(Id(apps.back()).key()));
  }
  std::vector<Search> searches;
  for (const std::string& app : apps) {
    ASSIGN_OR_RETURN(Search search, SearchFor(tx, env, Id(app), endpoint));
    searches.push_back(std::move(search));
  }
  ASSIGN_OR_RETURN(const auto* found, tx.CallOutside<absl::StatusOr<std::vector<AppSeries>>>(
                                          "series", [searches] { return RunSearches(searches); }));
  RETURN_IF_ERROR(found->status());
  response.mutable_apps()->Add((*found)->begin(), (*found)->end());
  return response;
}

absl::StatusOr<v1::Series> GetAppSeries(Read& read, const v1::GetAppSeriesRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kApp}));
  RETURN_IF_ERROR(FindApp(read.tx(), name).status());
  return LoadAppSeries(read.tx(), name.app);
}

absl::StatusOr<v1::Series> SetAppSeries(Write& write, const v1::SetAppSeriesRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kApp}));
  if (request.has_series()) RETURN_IF_ERROR(CheckSeries(request.series()));
  RETURN_IF_ERROR(SaveAppSeries(write, name.app, request.series()));
  return request.series();
}

}  // namespace

void AddMetricsHandlers(Router& router) { router.AddAll(FindSeries, GetAppSeries, SetAppSeries); }

}  // namespace serin::admin

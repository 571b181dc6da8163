#include "client/migrate/verify.h"

#include "absl/strings/strip.h"
#include "absl/time/clock.h"

#include "client/cli/input/target.h"
#include "common/apollo/json.h"
#include "common/apollo/signature.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/net/client/http_call.h"

namespace serin::cli {
namespace {

// Reserved for documentation, so no rule names it.
constexpr const char* kNobodysAddress = "192.0.2.1";

// A client to ask as.
struct Probe {
  std::string Title() const {
    return absl::StrCat(ShortTarget(ns), label.empty() ? "" : " for label " + Quote(label),
                        ip == kNobodysAddress ? "" : " for " + ip);
  }

  ResourceName ns;
  std::string ip = kNobodysAddress;
  std::string label;
};

struct Survey {
  void Add(const Probe& probe) {
    probes.try_emplace(absl::StrCat(probe.ns.key(), " ", probe.ip, " ", probe.label), probe);
  }

  absl::Status Note(const v1::ImportDataRequest& request) {
    for (const v1::ImportedAccessKey& key : request.access_keys()) {
      if (!key.deleted() && key.mode() == v1::AccessKey::MODE_ENFORCE)
        secrets[absl::AsciiStrToLower(key.parent())] = key.secret();
    }
    for (const v1::ImportedNamespace& ns : request.namespaces()) {
      ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(ns.draft().name()));
      Add({name});
      for (const v1::Rule& rule : ns.served().branch().rules()) {
        ASSIGN_OR_RETURN(name.app, Id::Parse(IdKind::kApp, rule.app()));
        Add({name});
        if (!rule.ips().empty()) Add({.ns = name, .ip = rule.ips(0)});
        if (!rule.labels().empty()) Add({.ns = name, .label = rule.labels(0)});
      }
    }
    return absl::OkStatus();
  }

  std::map<std::string, Probe> probes;
  // By the lower-case resource names of apps' environments.
  std::map<std::string, std::string> secrets;
};

absl::Status SurveyApollo(Source& source, const Selection& selection, Survey& survey) {
  for (const Id& app : source.apps()) {
    if (selection.Skips(app)) continue;
    ImportBatcher batcher(
        [&](const v1::ImportDataRequest& request) { return survey.Note(request); },
        [](const std::string& /*warning*/) {});
    RETURN_IF_ERROR(source.ReadApp(app, selection, batcher));
    RETURN_IF_ERROR(batcher.Finish());
  }
  return absl::OkStatus();
}

// What Apollo has deleted since it was imported is still served here.
absl::Status SurveySerin(const Portal& portal, const Source& source, const Selection& selection,
                         Survey& survey) {
  for (const Id& app : source.apps_ever()) {
    if (selection.Skips(app)) continue;
    v1::ListNamespacesRequest request;
    request.set_parent(ResourceName{.app = app}.str());
    const auto namespaces = portal.List(request, &v1::ListNamespacesResponse::namespaces);
    if (absl::IsNotFound(namespaces.status())) continue;
    RETURN_IF_ERROR(namespaces.status());
    for (const v1::Namespace& ns : *namespaces) {
      ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(ns.name()));
      if (ns.current_release() > 0 && !selection.Skips(app, name.ns)) survey.Add({name});
    }
  }
  return absl::OkStatus();
}

// Unset if nothing is served. A secret has no value.
using Answer = std::optional<std::map<std::string, std::optional<std::string>>>;

absl::StatusOr<Answer> AskApollo(outbound::Session& session, const std::string& url,
                                 const Probe& probe, const Survey& survey) {
  const ResourceName& ns = probe.ns;
  outbound::Request request{.method = "GET",
                            .most_answer_mib = limits::kMessageBytes / limits::kMiB};
  request.url =
      absl::StrCat(absl::StripSuffix(url, "/"), "/configs/", ns.app.str(), "/", ns.cluster.str(),
                   "/", ns.ns.str(), "?ip=", outbound::PercentEncode(probe.ip),
                   probe.label.empty() ? "" : "&label=" + outbound::PercentEncode(probe.label));
  if (const auto secret = survey.secrets.find(ns.AppEnvironment().key());
      secret != survey.secrets.end()) {
    const std::string now = absl::StrCat(absl::ToUnixMillis(absl::Now()));
    const std::string target =
        request.url.substr(request.url.find('/', request.url.find("//") + 2));
    request.headers = {"Timestamp: " + now,
                       absl::StrCat("Authorization: Apollo ", ns.app.str(), ":",
                                    apollo::Sign(secret->second, now, target))};
  }
  ASSIGN_OR_RETURN(const outbound::Answer answer, session.Call(request));
  if (answer.status == 404) return std::nullopt;
  if (answer.status != 200) {
    return Error(reasons::kEndpointFailed, "Apollo answered ", answer.status,
                 answer.status == 401 ? "; it wants an access key, which only --from-mysql knows, "
                                        "and a clock that agrees with its own"
                                      : "");
  }
  ASSIGN_OR_RETURN(const nlohmann::json body, apollo::ParseJson(answer.body));
  const nlohmann::json& configurations = apollo::ObjectReader(body).Get("configurations");
  apollo::ObjectReader fields(configurations);
  RETURN_IF_ERROR(Prefixed("Apollo's answer has no configurations", fields.status()));
  Answer values(std::in_place);
  for (const auto& entry : configurations.items())
    (*values)[entry.key()] = fields.Text(entry.key().c_str());
  return values;
}

absl::StatusOr<Answer> AskSerin(const Portal& portal, const Probe& probe) {
  v1::ResolveRequest request;
  request.set_name(probe.ns.str());
  request.set_ip(probe.ip);
  if (!probe.label.empty()) request.add_labels(probe.label);
  const auto view = portal.Call<v1::ResolveResponse>(request);
  if (absl::IsNotFound(view.status())) return std::nullopt;
  RETURN_IF_ERROR(view.status());
  Answer values(std::in_place);
  for (const auto& entry : view->entries())
    (*values)[entry.key()] = entry.secret() ? std::nullopt : std::optional(entry.value());
  return values;
}

// The lower-case names of the apps that admit clients without an access key, in each environment.
absl::StatusOr<std::set<std::string>> ListOpenApps(const Portal& portal,
                                                   const Selection& selection) {
  std::set<std::string> names;
  for (const auto& [theirs, ours] : selection.environments) {
    v1::ListAppAccessRequest request;
    request.set_parent(ResourceName{.env = ours}.str());
    request.set_open_only(true);
    ASSIGN_OR_RETURN(const auto apps, portal.List(request, &v1::ListAppAccessResponse::apps));
    for (const v1::AppAccess& app : apps) names.insert(absl::AsciiStrToLower(app.name()));
  }
  return names;
}

// They name keys and never values, which may be secrets.
std::vector<std::string> Differences(const Answer& theirs, const Answer& ours) {
  if (!theirs && !ours) return {};
  if (!theirs || !ours) return {theirs ? "only Apollo serves it" : "only Serin serves it"};
  std::vector<std::string> differences;
  for (const auto& [key, value] : *theirs) {
    const auto own = ours->find(key);
    if (own == ours->end()) {
      differences.push_back("only Apollo has " + Quote(key));
    } else if (!own->second) {
      differences.push_back(Quote(key) + " is secret in Serin, so its value is not compared");
    } else if (own->second != value) {
      differences.push_back(Quote(key) + " differs");
    }
  }
  for (const auto& [key, value] : *ours) {
    if (!theirs->contains(key)) differences.push_back("only Serin has " + Quote(key));
  }
  return differences;
}

}  // namespace

absl::Status Verify(Source& source, const Selection& selection,
                    const std::map<std::string, std::string>& urls, Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  Survey survey;
  RETURN_IF_ERROR(SurveyApollo(source, selection, survey));
  RETURN_IF_ERROR(SurveySerin(portal, source, selection, survey));
  ASSIGN_OR_RETURN(const std::set<std::string> open_apps, ListOpenApps(portal, selection));

  outbound::Session session;
  nlohmann::json found = nlohmann::json::array();
  int compared = 0;
  for (const auto& [key, probe] : survey.probes) {
    const auto url = urls.find(probe.ns.env.key());
    if (url == urls.end()) continue;
    const absl::StatusOr<Answer> theirs = AskApollo(session, url->second, probe, survey);
    RETURN_IF_ERROR(Prefixed(probe.Title(), theirs.status()));
    ASSIGN_OR_RETURN(const Answer ours, AskSerin(portal, probe));
    ++compared;
    std::vector<std::string> differences = Differences(*theirs, ours);
    // The portal answers as a config service would to a client that has a key.
    const std::string app = probe.ns.AppEnvironment().key();
    if (*theirs && ours && !survey.secrets.contains(app) && !open_apps.contains(app))
      differences.emplace_back("only Apollo serves it without an access key");
    for (const std::string& difference : differences) {
      found.push_back({{"client", probe.Title()}, {"difference", difference}});
      if (!run.json()) run.out().Print(probe.Title() + ": " + difference);
    }
  }
  if (run.json())
    run.ReportJson(nlohmann::json{{"compared", compared}, {"differences", found}}.dump());
  if (!found.empty())
    return absl::FailedPreconditionError(
        absl::StrCat("answers compared: ", compared, "; differences: ", found.size()));
  if (!run.json())
    run.out().Print(absl::StrCat("Both serve the same. Answers compared: ", compared, "."));
  return absl::OkStatus();
}

}  // namespace serin::cli

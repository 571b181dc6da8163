#include "client/migrate/apollo/verify.h"

#include "absl/strings/strip.h"
#include "absl/time/clock.h"

#include "client/cli/input/target.h"
#include "client/migrate/comparison.h"
#include "client/migrate/open_apps.h"
#include "common/apollo/json.h"
#include "common/apollo/signature.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/net/client/http_call.h"

namespace serin::cli {
namespace {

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

absl::StatusOr<ServedValues> AskApollo(outbound::Session& session, const std::string& url,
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
  ServedValues values(std::in_place);
  for (const auto& entry : configurations.items())
    (*values)[entry.key()] = fields.Text(entry.key().c_str());
  return values;
}

absl::StatusOr<ServedValues> AskSerin(const Portal& portal, const Probe& probe) {
  v1::ResolveRequest request;
  request.set_name(probe.ns.str());
  request.set_ip(probe.ip);
  if (!probe.label.empty()) request.add_labels(probe.label);
  const auto view = portal.Call<v1::ResolveResponse>(request);
  if (absl::IsNotFound(view.status())) return std::nullopt;
  RETURN_IF_ERROR(view.status());
  ServedValues values(std::in_place);
  for (const auto& entry : view->entries())
    (*values)[entry.key()] = entry.secret() ? std::nullopt : std::optional(entry.value());
  return values;
}

}  // namespace

absl::Status Verify(Source& source, const Selection& selection,
                    const std::map<std::string, std::string>& urls, Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  Survey survey;
  RETURN_IF_ERROR(SurveyApollo(source, selection, survey));
  RETURN_IF_ERROR(SurveySerin(portal, source, selection, survey));
  std::map<std::string, std::set<std::string>> open_apps;
  for (const auto& [theirs, ours] : selection.environments) {
    ASSIGN_OR_RETURN(open_apps[ours.key()], ListOpenApps(portal, ours));
  }

  outbound::Session session;
  Comparison comparison(run);
  for (const auto& [key, probe] : survey.probes) {
    const auto url = urls.find(probe.ns.env.key());
    if (url == urls.end()) continue;
    const absl::StatusOr<ServedValues> theirs = AskApollo(session, url->second, probe, survey);
    RETURN_IF_ERROR(Prefixed(probe.Title(), theirs.status()));
    ASSIGN_OR_RETURN(const ServedValues ours, AskSerin(portal, probe));
    std::vector<std::string> differences = Differences("Apollo", *theirs, ours);
    // The portal answers as a config service would to a client that has a key.
    const std::string app = probe.ns.AppEnvironment().key();
    if (*theirs && ours && !survey.secrets.contains(app) &&
        !open_apps[probe.ns.env.key()].contains(probe.ns.app.key()))
      differences.emplace_back("only Apollo serves it without an access key");
    comparison.Add(probe.Title(), differences);
  }
  return comparison.Finish();
}

}  // namespace serin::cli

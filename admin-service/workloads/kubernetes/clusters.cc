#include "admin-service/workloads/kubernetes/clusters.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "admin-service/workloads/kubernetes/yaml.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin::kube {
namespace {

namespace fs = std::filesystem;

absl::Status Unusable(absl::string_view what, const absl::Status& why) {
  return why.ok() ? why : Error(reasons::kClusterRefused, what, ": ", why.message());
}

absl::StatusOr<Json> ReadKubeconfig(const fs::path& path) {
  if (path.empty()) return Json();
  const absl::StatusOr<std::string> text = files::ReadFile(path);
  RETURN_IF_ERROR(Unusable("the kubeconfig", text.status()));
  absl::StatusOr<std::vector<Json>> objects = ReadObjects(*text, limits::kNamespaceBytes);
  RETURN_IF_ERROR(Unusable("the kubeconfig", objects.status()));
  if (objects->size() == 1 && !ListAt(objects->front(), "contexts").empty()) {
    return std::move(objects->front());
  }
  return Error(reasons::kClusterRefused, files::QuotePath(path),
               " is not a kubeconfig with contexts");
}

// `field`-data, or else the file that `field` names.
absl::StatusOr<std::string> PemIn(const Json& entry, const std::string& field,
                                  const fs::path& directory) {
  if (const std::string data = TextAt(entry, field + "-data"); !data.empty()) {
    std::string pem;
    if (absl::Base64Unescape(data, &pem)) return pem;
    return absl::InvalidArgumentError(field + "-data is not base64");
  }
  const std::string file = TextAt(entry, field);
  return file.empty() ? file : files::ReadFile(directory / file);
}

absl::Status CheckSupported(const Json& cluster, const Json& user) {
  if (!At(cluster, "proxy-url").is_null()) {
    return absl::UnimplementedError("it has a proxy-url, and Serin uses no proxy");
  }
  for (const char* field : {"exec", "auth-provider", "username", "as"}) {
    if (At(user, field).is_null()) continue;
    return absl::UnimplementedError(absl::StrCat(
        "its user has `", field,
        "`, but Serin takes only a token, a tokenFile or a client certificate; give it a service "
        "account's token"));
  }
  if (absl::StartsWith(TextAt(cluster, "server"), "https://")) return absl::OkStatus();
  return absl::InvalidArgumentError("its server is not an https URL");
}

// Paths are relative to `directory`.
absl::StatusOr<Access> AccessFrom(const Json& cluster, const Json& user,
                                  const fs::path& directory) {
  RETURN_IF_ERROR(CheckSupported(cluster, user));
  Access access{.server = std::string(absl::StripSuffix(TextAt(cluster, "server"), "/")),
                .token = TextAt(user, "token"),
                .tls = {.server_name = TextAt(cluster, "tls-server-name"),
                        .skip_verification = At(cluster, "insecure-skip-tls-verify") == true}};
  RETURN_IF_ERROR(outbound::OriginOf(access.server).status());
  ASSIGN_OR_RETURN(access.tls.authorities, PemIn(cluster, "certificate-authority", directory));
  ASSIGN_OR_RETURN(access.tls.client_certificate, PemIn(user, "client-certificate", directory));
  ASSIGN_OR_RETURN(access.tls.client_key, PemIn(user, "client-key", directory));
  if (const std::string file = TextAt(user, "tokenFile"); !file.empty()) {
    ASSIGN_OR_RETURN(access.token, files::ReadFile(directory / file));
  }
  absl::StripAsciiWhitespace(&access.token);
  if (std::ranges::all_of(access.token, absl::ascii_isgraph)) return access;
  return absl::InvalidArgumentError("its token is not one word of printable ASCII");
}

absl::StatusOr<Access> AccessOfContext(const Json& config, const Json& context,
                                       const fs::path& directory) {
  const std::string cluster_name = TextAt(context, "context.cluster");
  const std::string user_name = TextAt(context, "context.user");
  const Json& cluster = ItemWith(config, "clusters", "name", cluster_name);
  const Json& user = ItemWith(config, "users", "name", user_name);
  if (cluster.is_null()) return absl::NotFoundError("there is no cluster " + Quote(cluster_name));
  if (user.is_null()) return absl::NotFoundError("there is no user " + Quote(user_name));
  return AccessFrom(At(cluster, "cluster"), At(user, "user"), directory);
}

absl::StatusOr<Access> AccessOfPod(const Clusters::Settings& settings) {
  const std::string& host = settings.service_host;
  const std::string server =
      absl::StrCat("https://", absl::StrContains(host, ':') ? "[" + host + "]" : host, ":",
                   settings.service_port);
  return AccessFrom({{"server", server}, {"certificate-authority", "ca.crt"}},
                    {{"tokenFile", "token"}}, settings.service_account);
}

}  // namespace

absl::StatusOr<Clusters::Listing> Clusters::List() const {
  ASSIGN_OR_RETURN(const Json config, ReadKubeconfig(settings_.kubeconfig));
  Listing listing{.default_id = TextAt(config, "current-context")};
  for (const Json& context : ListAt(config, "contexts")) {
    listing.ids.push_back(TextAt(context, "name"));
  }
  if (!settings_.service_host.empty()) listing.ids.emplace_back(kInCluster);
  std::ranges::sort(listing.ids);
  listing.ids.erase(std::ranges::unique(listing.ids).begin(), listing.ids.end());
  if (listing.ids.size() == 1) listing.default_id = listing.ids.front();
  return listing;
}

absl::StatusOr<Access> Clusters::Find(const std::string& id) const {
  absl::StatusOr<Access> access;
  if (id == kInCluster && !settings_.service_host.empty()) {
    access = AccessOfPod(settings_);
  } else {
    ASSIGN_OR_RETURN(const Json config, ReadKubeconfig(settings_.kubeconfig));
    const Json& context = ItemWith(config, "contexts", "name", id);
    if (context.is_null()) {
      return Error(reasons::kClusterRefused, "the admin service knows no Kubernetes cluster ",
                   Quote(id), "; its --kubeconfig must have a context of that name");
    }
    access = AccessOfContext(config, context, settings_.kubeconfig.parent_path());
  }
  RETURN_IF_ERROR(Unusable("Kubernetes cluster " + Quote(id) + " cannot be used", access.status()));
  return access;
}

}  // namespace serin::admin::kube

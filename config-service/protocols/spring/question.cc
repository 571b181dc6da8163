#include "config-service/protocols/spring/question.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/net/http/target.h"

namespace serin::config::spring {
namespace {

using Segments = std::span<const std::string>;

// What the address says, in segments such as /cluster=eu. The client passes on no query.
struct AddressOptions {
  ClientClaims claims;
  std::vector<absl::string_view> shared;
};

// Takes the options off the front of `path`.
absl::StatusOr<AddressOptions> TakeOptions(Segments& path) {
  AddressOptions options;
  for (; !path.empty() && absl::StrContains(path.front(), '='); path = path.subspan(1)) {
    const std::pair<absl::string_view, absl::string_view> sides =
        absl::StrSplit(path.front(), absl::MaxSplits('=', 1));
    const auto [name, value] = sides;
    if (name == "cluster") {
      options.claims.cluster = value;
    } else if (name == "id") {
      options.claims.id = value;
    } else if (name == "ip") {
      options.claims.ip = value;
    } else if (name == "label") {
      if (!value.empty()) options.claims.labels.emplace_back(value);
    } else if (name == "shared") {
      if (!value.empty()) options.shared.push_back(value);
    } else {
      return Error(reasons::kInvalidField, "the address has no option ", Quote(name),
                   "; use cluster, id, ip, label or shared");
    }
  }
  return options;
}

std::vector<std::string> CommaList(absl::string_view text) {
  std::vector<std::string> items;
  for (const absl::string_view item : absl::StrSplit(text, ',', absl::SkipWhitespace()))
    items.emplace_back(absl::StripAsciiWhitespace(item));
  return items;
}

// Spring sends a slash as (_). No id can hold one.
std::string WithoutSlashes(absl::string_view text) {
  return absl::StrReplaceAll(text, {{"(_)", "-"}, {"/", "-"}});
}

std::optional<Question::Form> FormOfExtension(absl::string_view segment) {
  if (absl::EndsWith(segment, ".properties")) return Question::Form::kProperties;
  if (absl::EndsWith(segment, ".yml") || absl::EndsWith(segment, ".yaml"))
    return Question::Form::kYaml;
  if (absl::EndsWith(segment, ".json")) return Question::Form::kJson;
  return std::nullopt;
}

// Spring Cloud Config's routes, after the address.
absl::Status ReadRoute(Segments path, const http::Request& request, const http::Target& target,
                       Question& question) {
  const absl::string_view accept = request.Header("Accept");
  question.resolves_placeholders = target.Parameter("resolvePlaceholders") != "false";
  const auto merged = path.empty() || path.size() > 2 ? std::nullopt : FormOfExtension(path.back());
  if (merged && absl::StrContains(path.back(), '-')) {
    const std::string stem = path.back().substr(0, path.back().rfind('.'));
    question.form = *merged;
    question.name_as_sent = stem.substr(0, stem.rfind('-'));
    question.profiles = CommaList(stem.substr(stem.rfind('-') + 1));
    if (path.size() == 2) question.label_as_sent = path.front();
    return absl::OkStatus();
  }
  if (merged || path.size() < 2) {
    return Error(reasons::kNotFound, "there is no route ", Quote(request.path()),
                 "; paths are like /spring/{app}/{profiles} and /spring/{app}-{profiles}.yml");
  }

  question.name_as_sent = path[0];
  question.profiles = CommaList(path[1]);
  path = path.subspan(2);
  const bool omits_label =
      std::ranges::count(target.parameters, "useDefaultLabel", &http::Form::value_type::first) > 0;
  if (!path.empty() && !omits_label) {
    question.label_as_sent = path.front();
    path = path.subspan(1);
  }
  if (!path.empty()) {
    question.form = Question::Form::kFile;
    question.file = WithoutSlashes(absl::StrJoin(path, "/"));
    if (accept == "application/octet-stream") question.resolves_placeholders = false;
  } else if (absl::StrContains(accept, kMediaTypeV2)) {
    question.form = Question::Form::kEnvironmentV2;
  }
  return absl::OkStatus();
}

// The user name and password of HTTP's Basic authentication. Both are empty if there is none.
std::pair<std::string, std::string> CredentialsOf(const http::Request& request) {
  constexpr absl::string_view kScheme = "Basic ";
  const absl::string_view header = request.Header("Authorization");
  std::string joined;
  if (!absl::StartsWithIgnoreCase(header, kScheme) ||
      !absl::Base64Unescape(header.substr(kScheme.size()), &joined)) {
    return {};
  }
  return absl::StrSplit(joined, absl::MaxSplits(':', 1));
}

absl::Status ReadNames(const AddressOptions& options, const std::string& user, Question& question) {
  const std::vector<std::string> listed = CommaList(WithoutSlashes(question.name_as_sent));
  if (listed.empty()) return Error(reasons::kInvalidName, "the application's name is empty");
  std::vector<absl::string_view> names = options.shared;
  names.insert(names.end(), listed.begin(), listed.end());
  RETURN_IF_ERROR(limits::CheckCount("application names", names.size(), kMostNames));
  for (const absl::string_view name : names) {
    ASSIGN_OR_RETURN(question.names.emplace_back(), Id::Parse(IdKind::kApp, name));
  }
  // Any other user name is left over from the server that the client had before.
  const auto named = std::ranges::find_if(
      listed, [&user](const std::string& name) { return absl::EqualsIgnoreCase(name, user); });
  question.requester.client.app = Id(named == listed.end() ? listed.front() : *named);
  return absl::OkStatus();
}

absl::Status ReadLabel(Question& question) {
  const std::string label = WithoutSlashes(question.label_as_sent);
  if (label.empty() || label == "main" || label == "master") return absl::OkStatus();
  if (absl::StrContains(label, ',')) {
    return Error(reasons::kInvalidField, "a request takes one label, not ", Quote(label),
                 "; turn off spring.cloud.config.send-all-labels");
  }
  const absl::StatusOr<Id> cluster = Id::Parse(IdKind::kCluster, label);
  // Only a 404 makes the client try its next label.
  if (!cluster.ok()) return Error(reasons::kNotFound, cluster.status().message());
  Client& client = question.requester.client;
  question.has_cluster_label = *cluster != DefaultCluster();
  if (!question.has_cluster_label) return absl::OkStatus();
  // A data centre is the cluster that is tried second.
  if (client.cluster != DefaultCluster()) client.data_center = client.cluster;
  client.cluster = *cluster;
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Question> Question::Of(const http::Request& request) {
  ASSIGN_OR_RETURN(const http::Target target, http::Target::Parse(request.target));
  Segments path = Segments(target.segments).subspan(1);
  ASSIGN_OR_RETURN(const AddressOptions options, TakeOptions(path));
  Question question;
  RETURN_IF_ERROR(ReadRoute(path, request, target, question));
  if (question.profiles.empty()) question.profiles = {"default"};
  RETURN_IF_ERROR(limits::CheckCount("profiles", question.profiles.size(), kMostProfiles));

  Requester& requester = question.requester;
  ASSIGN_OR_RETURN(requester.client, Client::From(options.claims));
  if (!requester.client.ip) requester.client.ip = SenderOf(request);
  requester.protocol = v1::Client::PROTOCOL_SPRING;
  const std::pair<std::string, std::string> credentials = CredentialsOf(request);
  requester.proves = [password = credentials.second](absl::string_view secret) {
    return crypto::SecretsEqual(password, secret);
  };
  RETURN_IF_ERROR(ReadNames(options, credentials.first, question));
  RETURN_IF_ERROR(ReadLabel(question));
  return question;
}

}  // namespace serin::config::spring

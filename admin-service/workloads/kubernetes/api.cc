#include "admin-service/workloads/kubernetes/api.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin::kube {
namespace {

constexpr absl::Duration kLongestCall = absl::Seconds(10);
constexpr size_t kLargestAnswerMib = 128;
constexpr size_t kMostMessageBytes = 1000;

struct Resource {
  const char* kind;
  const char* plural;
  // Without its version, for Istio's.
  absl::string_view api_version;
};

const Resource& ResourceOf(Kind kind) {
  static constexpr std::array<Resource, 6> kResources{{
      {"Deployment", "deployments", "apps/v1"},
      {"Pod", "pods", "v1"},
      {"Service", "services", "v1"},
      {"HorizontalPodAutoscaler", "horizontalpodautoscalers", "autoscaling/v2"},
      {"DestinationRule", "destinationrules", "networking.istio.io/"},
      {"VirtualService", "virtualservices", "networking.istio.io/"},
  }};
  return kResources.at(static_cast<size_t>(kind));
}

std::string ApiVersionOf(Kind kind, const NamespaceRef& namespace_ref) {
  const absl::string_view version = ResourceOf(kind).api_version;
  return absl::StrCat(version, absl::EndsWith(version, "/") ? namespace_ref.istio_version : "");
}

// A 404 for a kind that the cluster does not have names no object.
bool NamesAnObject(const Json& status) {
  return !TextAt(status, "details.name").empty() && TextAt(status, "details.kind") != "namespaces";
}

}  // namespace

Json NewObject(Kind kind, const std::string& name, const NamespaceRef& namespace_ref) {
  return {{"apiVersion", ApiVersionOf(kind, namespace_ref)},
          {"kind", ResourceOf(kind).kind},
          {"metadata", {{"name", name}, {"namespace", namespace_ref.ns}}}};
}

std::string ObjectWrite::Describe() const {
  constexpr std::array kVerbs{"create", "update", "delete"};
  return absl::StrCat(kVerbs.at(static_cast<size_t>(verb)), " ", ResourceOf(kind).kind, " ",
                      Quote(NameOf(object)));
}

Api::Api(Access access, NamespaceRef namespace_ref, absl::Time deadline, std::stop_token stop)
    : access_(std::move(access)),
      namespace_ref_(std::move(namespace_ref)),
      deadline_(deadline),
      stop_(std::move(stop)),
      session_(access_.tls) {}

std::string Api::PathOf(Kind kind, const std::string& name) const {
  const std::string version = ApiVersionOf(kind, namespace_ref_);
  return absl::StrCat(version == "v1" ? "/api/" : "/apis/", version, "/namespaces/",
                      outbound::PercentEncode(namespace_ref_.ns), "/", ResourceOf(kind).plural,
                      name.empty() ? "" : "/", outbound::PercentEncode(name));
}

absl::StatusOr<Api::Reply> Api::Call(const char* method, const std::string& path,
                                     const Json& body) {
  outbound::Request request{
      .url = access_.server + path,
      .headers = {"Accept: application/json", "Content-Type: application/json"},
      .body = body.is_null() ? "" : body.dump(),
      .timeout = std::min(deadline_ - absl::Now(), kLongestCall),
      .method = method,
      .most_answer_mib = kLargestAnswerMib};
  if (!access_.token.empty()) request.headers.push_back("Authorization: Bearer " + access_.token);
  absl::StatusOr<outbound::Answer> answer = absl::DeadlineExceededError("it is too slow");
  if (request.timeout >= absl::Milliseconds(1)) answer = session_.Call(request, stop_);
  if (!answer.ok()) {
    return Error(reasons::kClusterUnreachable, "cannot reach the API server at ",
                 outbound::OriginOf(access_.server).value_or(""), ": ", answer.status().message());
  }
  Reply reply{answer->status, Json::parse(answer->body, nullptr, /*allow_exceptions=*/false)};
  // Taking that for an empty object or list would be taking it for leave to delete.
  if (answer->ok() && TextAt(reply.body, "kind").empty()) {
    return Error(reasons::kClusterUnreachable, "what answered is not a Kubernetes API server");
  }
  return reply;
}

absl::Status Api::Failure(Kind kind, absl::string_view action, const Reply& reply) const {
  const std::string said = Shorten(TextAt(reply.body, "message"), kMostMessageBytes);
  const std::string why = absl::StrCat("HTTP ", reply.status, said.empty() ? "" : ", ", said);
  if (reply.status >= 500 || reply.status == 429 || reply.status == 408) {
    return Error(reasons::kClusterUnreachable, "the API server failed to ", action, ": ", why);
  }
  if (reply.status == 404 && TextAt(reply.body, "details.name").empty()) {
    return Error(reasons::kClusterRefused, "the cluster has no ", ResourceOf(kind).kind, " of ",
                 ApiVersionOf(kind, namespace_ref_),
                 kind >= Kind::kDestinationRule ? "; install Istio, or bind another version" : "");
  }
  return Error(reasons::kClusterRefused, "the API server refused to ", action, ": ", why);
}

absl::StatusOr<Json> Api::Get(Kind kind, const std::string& name) {
  ASSIGN_OR_RETURN(Reply reply, Call("GET", PathOf(kind, name)));
  if (reply.status == 200) return std::move(reply.body);
  if (reply.status == 404 && NamesAnObject(reply.body)) return Json();
  return Failure(kind, absl::StrCat("get ", ResourceOf(kind).kind, " ", Quote(name)), reply);
}

absl::StatusOr<Json::array_t> Api::List(Kind kind, const Labels& selector) {
  const std::string labels = absl::StrJoin(selector, ",", absl::PairFormatter("="));
  ASSIGN_OR_RETURN(const Reply reply, Call("GET", absl::StrCat(PathOf(kind, ""), "?labelSelector=",
                                                               outbound::PercentEncode(labels))));
  if (reply.status == 200) return ListAt(reply.body, "items");
  return Failure(kind, absl::StrCat("list ", ResourceOf(kind).plural), reply);
}

absl::StatusOr<bool> Api::Apply(const ObjectWrite& write) {
  constexpr const char* kOptions = "?fieldManager=serin&fieldValidation=Strict";
  const auto& [verb, kind, object] = write;
  const std::string path = PathOf(kind, verb == ObjectWrite::Verb::kCreate ? "" : NameOf(object));
  absl::StatusOr<Reply> reply;
  if (verb == ObjectWrite::Verb::kDelete) {
    const Json as_read{{"uid", At(object, "metadata.uid")},
                       {"resourceVersion", At(object, "metadata.resourceVersion")}};
    const char* policy = kind == Kind::kDeployment ? "Foreground" : "Background";
    reply = Call("DELETE", path, {{"propagationPolicy", policy}, {"preconditions", as_read}});
  } else {
    reply = Call(verb == ObjectWrite::Verb::kCreate ? "POST" : "PUT", path + kOptions, object);
  }
  RETURN_IF_ERROR(reply.status());
  if (reply->status >= 200 && reply->status < 300) return true;
  if (reply->status == 409 || (reply->status == 404 && NamesAnObject(reply->body))) return false;
  return Failure(kind, write.Describe(), *reply);
}

}  // namespace serin::admin::kube

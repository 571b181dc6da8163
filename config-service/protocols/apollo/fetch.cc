#include "config-service/protocols/apollo/fetch.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/format.h"
#include "common/model/formats/properties.h"
#include "common/model/resolution/view.h"
#include "common/model/resource_name.h"
#include "config-service/core/delivery/json_string.h"
#include "config-service/core/delivery/views.h"
#include "config-service/protocols/apollo/cursors.h"
#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {
namespace {

struct Question {
  Form form;
  Id ns;
  ReleaseKey held;
  // The answer repeats these as they were sent.
  std::string app_as_sent;
  std::string cluster_as_sent;
  std::string ns_as_sent;
};

const char* MediaTypeOf(Format format) {
  switch (format) {
    case Format::kJson:
      return kJsonType;
    case Format::kYaml:
      return "application/yaml;charset=UTF-8";
    case Format::kXml:
      return "application/xml;charset=UTF-8";
    case Format::kProperties:
    case Format::kText:
      break;
  }
  return "text/plain;charset=UTF-8";
}

// The next four depend only on the view, and are for View::Encoded.

// A JSON object of the keys and values.
std::string ValuesAsJson(const View& view) {
  const auto member = [](std::string* out, const Entry* entry) {
    absl::StrAppend(out, JsonString(entry->key), ":", JsonString(entry->value.value_or("")));
  };
  return absl::StrCat("{", absl::StrJoin(view.entries(), ",", member), "}");
}

std::string ValuesAsProperties(const View& view) {
  Properties properties;
  for (const Entry* entry : view.entries()) {
    properties.entries.push_back({entry->key, entry->value.value_or("")});
  }
  return WriteProperties(properties, Escaping::kLikeJava);
}

// The last field of an answer from /configs, and its closing brace.
std::string Configurations(const View& view) {
  return absl::StrCat(R"("configurations":)", ValuesAsJson(view), "}");
}

// The cluster that the app's own release is from, or its branch, which Apollo takes for a cluster.
// Empty if the view is all from a public namespace.
std::string OwnCluster(const View& view) {
  const Layer& top = view.layers().back();
  const absl::StatusOr<ResourceName> name = ResourceName::Parse(top.current.release->name);
  if (top.is_public || !name.ok()) return "";
  return (name->branch.empty() ? name->cluster : name->branch).str();
}

http::Response AsConfigs(const Question& question, const View& view, int64_t latest_id) {
  // A key from a later revision is from before a restore, and is replaced.
  if (question.held.view_id == view.id() && question.held.revision <= latest_id)
    return NotModified();
  const std::shared_ptr<const std::string> cluster = view.Encoded(OwnCluster);
  return {
      .content_type = kJsonType,
      .body = absl::StrCat(R"({"appId":)", JsonString(question.app_as_sent), R"(,"cluster":)",
                           JsonString(cluster->empty() ? question.cluster_as_sent : *cluster),
                           R"(,"namespaceName":)", JsonString(question.ns_as_sent),
                           R"(,"releaseKey":")", ReleaseKey{view.id(), latest_id}.str(), R"(",)"),
      .shared_body = view.Encoded(Configurations)};
}

absl::StatusOr<http::Response> AsFile(Format format, const std::shared_ptr<const View>& view) {
  const Entry* content = EntryIndex(view->entries()).Find(kContentKey);
  if (content == nullptr)
    return Error(reasons::kKeyNotFound, "the file was published with no text");
  // The view keeps the text alive.
  return http::Response{.content_type = MediaTypeOf(format),
                        .shared_body = {view, &*content->value}};
}

absl::StatusOr<http::Response> InForm(const Question& question,
                                      const std::shared_ptr<const View>& view, int64_t latest_id) {
  if (question.form == Form::kConfigs) return AsConfigs(question, *view, latest_id);
  if (question.form == Form::kJson) {
    return http::Response{.content_type = kJsonType, .shared_body = view->Encoded(ValuesAsJson)};
  }
  const Format format = FormatOf(question.ns.str());
  if (question.form == Form::kRaw && format != Format::kProperties) return AsFile(format, view);
  return http::Response{.content_type = MediaTypeOf(Format::kProperties),
                        .shared_body = view->Encoded(ValuesAsProperties)};
}

absl::StatusOr<http::Response> Answer(Delivery& delivery, const Question& question,
                                      const FetchResult& result) {
  const std::shared_ptr<const View>& view = result.view;
  ASSIGN_OR_RETURN(http::Response response, InForm(question, view, result.poll_revision));
  if (response.shared_body != nullptr) {
    response.while_sending = [&delivery, view](auto disconnect) {
      return delivery.Sending(view, std::move(disconnect));
    };
  }
  return response;
}

}  // namespace

absl::Status AnswerFetch(Delivery& delivery, const Call& call, Form form) {
  const auto names = call.target.segments.end() - 3;
  Question question{.form = form,
                    .held = ReleaseKey::Parse(call.target.Parameter("releaseKey")),
                    .app_as_sent = names[0],
                    .cluster_as_sent = names[1],
                    .ns_as_sent = names[2]};
  FetchRequest fetch{.will_poll = true,
                     .sender = SenderOf(call.request),
                     .is_cold = form == Form::kConfigs && question.held.view_id.empty() &&
                                call.target.Parameter("messages").empty()};
  ASSIGN_OR_RETURN(fetch.requester,
                   RequesterOf(call, question.app_as_sent, question.cluster_as_sent));
  absl::StatusOr<Id> ns = Id::Parse(IdKind::kNamespace, question.ns_as_sent);
  // Clients stop retrying only on 404.
  if (!ns.ok()) return Error(reasons::kNotFound, ns.status().message());
  fetch.ns = question.ns = *std::move(ns);

  const int64_t seen =
      std::max(HighestIdInMessages(call.target.Parameter("messages"), delivery.clock().Now()),
               question.held.revision);
  delivery.Fetch(std::move(fetch), seen,
                 [&delivery, reply = call.reply,
                  question = std::move(question)](const absl::StatusOr<FetchResult>& result) {
                   absl::StatusOr<http::Response> answer =
                       result.ok() ? Answer(delivery, question, *result) : result.status();
                   reply->Send(answer.ok() ? *std::move(answer) : Failure(answer.status()));
                 });
  return absl::OkStatus();
}

}  // namespace serin::config::apollo

#include "config-service/protocols/apollo/routes.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "config-service/core/delivery/json_string.h"
#include "config-service/protocols/apollo/fetch.h"
#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {
namespace {

// Whether the path is these words and then so many names.
bool PathIs(const http::Target& target, std::initializer_list<absl::string_view> words,
            size_t names = 0) {
  return target.segments.size() == words.size() + names &&
         std::equal(words.begin(), words.end(), target.segments.begin());
}

std::optional<Form> FormAt(const http::Target& target) {
  if (PathIs(target, {"configs"}, 3)) return Form::kConfigs;
  if (PathIs(target, {"configfiles"}, 3)) return Form::kProperties;
  if (PathIs(target, {"configfiles", "json"}, 3)) return Form::kJson;
  if (PathIs(target, {"configfiles", "raw"}, 3)) return Form::kRaw;
  return std::nullopt;
}

std::optional<PollVersion> PollVersionAt(const http::Target& target) {
  if (PathIs(target, {"notifications", "v2"})) return PollVersion::kV2;
  if (PathIs(target, {"notifications"})) return PollVersion::kV1;
  return std::nullopt;
}

// The answer of /services/config: the URLs that live replicas advertise or, if none does, the one
// that `request` came to.
http::Response ListConfigServices(const Peers& peers, const http::Request& request) {
  std::vector<std::string> urls = peers.HttpUrls();
  if (urls.empty()) {
    const absl::string_view host = request.Header("Host");
    if (host.empty()) return Failure(400, "the header Host is required");
    urls.push_back(absl::StrCat(request.is_secure() ? "https://" : "http://", host));
  }
  const auto service = [](std::string* out, const std::string& url) {
    const std::string homepage = JsonString(absl::EndsWith(url, "/") ? url : url + "/");
    absl::StrAppend(out, R"({"appName":"apollo-configservice","instanceId":)", homepage,
                    R"(,"homepageUrl":)", homepage, "}");
  };
  return Json(absl::StrCat("[", absl::StrJoin(urls, ",", service), "]"));
}

}  // namespace

bool Routes::Owns(absl::string_view path) {
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  const absl::string_view first = path.substr(0, path.find('/'));
  return first == "configs" || first == "configfiles" || first == "notifications" ||
         first == "services";
}

void Routes::Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
  if (request.method != "GET" && request.method != "HEAD") {
    http::Response refusal = Failure(405, "use GET");
    refusal.headers.emplace_back("Allow", "GET, HEAD");
    reply->Send(std::move(refusal));
  } else if (const absl::Status status = Dispatch(request, reply); !status.ok()) {
    reply->Send(Failure(status));
  }
}

absl::Status Routes::Dispatch(const http::Request& request,
                              const std::shared_ptr<http::Reply>& reply) {
  ASSIGN_OR_RETURN(const http::Target target, http::Target::Parse(request.target));
  const Call call{request, target, reply,
                  Signature(request, delivery_.clock().Now(), options_.allowed_clock_skew)};
  if (const auto form = FormAt(target)) return AnswerFetch(delivery_, call, *form);
  if (const auto version = PollVersionAt(target)) return StartPoll(polls_, call, *version);

  if (PathIs(target, {"services", "config"})) {
    reply->Send(ListConfigServices(peers_, request));
  } else if (PathIs(target, {"services", "admin"}) || PathIs(target, {"services", "meta"})) {
    // The admin list is for Apollo's portal, to which Serin's admin service has nothing to say.
    reply->Send(Json("[]"));
  } else {
    return Error(reasons::kNotFound, "there is no route ", Quote(request.path()),
                 "; paths are like /configs/{app}/{cluster}/{namespace}");
  }
  return absl::OkStatus();
}

}  // namespace serin::config::apollo

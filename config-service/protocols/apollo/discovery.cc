#include "config-service/protocols/apollo/discovery.h"

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {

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

}  // namespace serin::config::apollo

#include "client/migrate/nacos/server.h"

#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

#include "common/apollo/json.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::cli {
namespace {

std::string FormOf(const NacosServer::Parameters& parameters) {
  return absl::StrJoin(parameters, "&", [](std::string* form, const auto& parameter) {
    absl::StrAppend(form, parameter.first, "=", outbound::PercentEncode(parameter.second));
  });
}

std::string VariableNamed(const char* name) {
  return std::string(absl::NullSafeStringView(std::getenv(name)));
}

}  // namespace

absl::StatusOr<NacosServer> NacosServer::At(const std::string& url, std::string title) {
  RETURN_IF_ERROR(Prefixed(title, outbound::OriginOf(url).status()));
  std::string base(absl::StripSuffix(url, "/"));
  if (base.find('/', base.find("//") + 2) == std::string::npos) base += "/nacos";
  return NacosServer(std::move(base), std::move(title));
}

absl::StatusOr<outbound::Answer> NacosServer::Call(const outbound::Request& request) {
  absl::StatusOr<outbound::Answer> answer = session_.Call(request);
  RETURN_IF_ERROR(Prefixed(title_, answer.status()));
  return answer;
}

absl::Status NacosServer::SignIn() {
  const std::string user = VariableNamed("NACOS_USERNAME");
  if (user.empty()) return absl::OkStatus();
  const std::string path = "/v1/auth/users/login";
  ASSIGN_OR_RETURN(
      const outbound::Answer answer,
      Call({.url = base_ + path,
            .headers = {"Content-Type: application/x-www-form-urlencoded"},
            .body = FormOf({{"username", user}, {"password", VariableNamed("NACOS_PASSWORD")}})}));
  if (answer.status == 403)
    return Error(reasons::kEndpointFailed, title_, " refuses NACOS_USERNAME and NACOS_PASSWORD");
  const nlohmann::json body = apollo::ParseJson(answer.body).value_or(nullptr);
  token_ = apollo::ObjectReader(body).Text("accessToken");
  return answer.ok() && !token_.empty() ? absl::OkStatus() : Unexpected(path, answer);
}

// Nacos's own report of its state says `auth_enabled` from 3.0 on also when only its admin API
// has a sign-in, so this asks as a client would.
absl::StatusOr<bool> NacosServer::DemandsSignIn() {
  const std::string path = "/v1/cs/configs";
  ASSIGN_OR_RETURN(const outbound::Answer answer,
                   Get(path, {{"dataId", "serin-asks-about-sign-in"}, {"group", "DEFAULT_GROUP"}}));
  if (answer.status == 401 || answer.status == 403) return true;
  // A proxy's 404 says nothing about Nacos.
  if (answer.status == 404 && absl::StrContains(answer.body, "config data not exist")) return false;
  return Unexpected(path, answer);
}

absl::StatusOr<outbound::Answer> NacosServer::Get(const std::string& path, Parameters parameters,
                                                  std::vector<std::string> headers) {
  if (!token_.empty()) parameters.emplace_back("accessToken", token_);
  return Call({.url = absl::StrCat(base_, path, "?", FormOf(parameters)),
               .headers = std::move(headers),
               .timeout = absl::Minutes(1),
               .method = "GET",
               .most_answer_mib = limits::kMessageBytes / limits::kMiB});
}

absl::Status NacosServer::Unexpected(const std::string& path,
                                     const outbound::Answer& answer) const {
  const char* advice = "";
  if (answer.ok()) advice = ", but not as Nacos does";
  if (answer.status == 401 || answer.status == 403)
    advice = "; set NACOS_USERNAME and NACOS_PASSWORD to a user who may read it";
  if (answer.status == 410)
    advice = "; Nacos 3 needs nacos.core.api.compatibility.console.enabled=true";
  return Error(reasons::kEndpointFailed, title_, " answered ", path, " with ", answer.status,
               advice);
}

}  // namespace serin::cli

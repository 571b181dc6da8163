#include <string>
#include <utility>

#include "absl/time/time.h"

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "config-service/core/delivery/requester.h"
#include "config-service/protocols/nacos/http/answers.h"
#include "config-service/protocols/nacos/http/call.h"
#include "config-service/protocols/nacos/shapes.h"
#include "config-service/protocols/nacos/writes.h"

namespace serin::config::nacos_api {
namespace {

absl::StatusOr<nacos::ConfigName> ConfigNameIn(const Parameters& parameters) {
  // With these, Nacos takes the same route for another operation.
  for (const char* other : {"search", "show", "export", "exportV2", "import", "clone", "delType"}) {
    if (!parameters.Has(other)) continue;
    return absl::UnimplementedError(
        absl::StrCat("Serin does not serve this route with ", Quote(other),
                     "; `serin search` and `serin export` do the like"));
  }
  RETURN_IF_ERROR(parameters.Require("dataId"));
  RETURN_IF_ERROR(parameters.Require("group"));
  return nacos::ConfigName{parameters.Text("tenant"), parameters.Text("group"),
                           parameters.Text("dataId")};
}

absl::Status ForwardWrite(const Call& call, std::optional<std::string> content) {
  ConfigWrite write{.content = std::move(content)};
  ASSIGN_OR_RETURN(write.name, ConfigNameIn(call.parameters));
  write.cas_md5 = std::string(call.request.Header("casMd5"));
  if (write.cas_md5.empty()) write.cas_md5 = call.parameters.Text("casMd5");
  write.is_gray = !call.request.Header("betaIps").empty() || call.parameters.Has("betaIps") ||
                  call.parameters.Has("tag") || call.parameters.Has("beta");
  write.has_data_key = call.parameters.Has("encryptedDataKey");
  WriteConfig(call.backend, call.credentials, std::move(write),
              [reply = call.reply](const absl::Status& status) {
                reply->Send(status.ok() ? http::Response{.body = "true"} : Failure(status));
              });
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<NacosRequester> RequesterOf(const Call& call) {
  const http::Request& request = call.request;
  std::string tag = call.parameters.Text("tag");
  if (tag.empty()) tag = std::string(request.Header("Vipserver-Tag"));
  ASSIGN_OR_RETURN(Client client, Client::From({.labels = tag.empty() ? std::vector<std::string>()
                                                                      : std::vector{tag}}));
  client.ip = SenderOf(request);
  if (const auto real = IpAddress::Parse(request.Header("X-Real-IP"));
      real.ok() && request.Header("X-Forwarded-For").empty()) {
    client.ip = *real;
  }
  NacosRequester requester = call.credentials.AsRequester(std::move(client));
  requester.tracked = request.Header("Serin-Observer") != "true";
  return requester;
}

absl::Status GetConfig(const Call& call) {
  if (call.parameters.Has("beta"))
    return absl::UnimplementedError("a gray version is a branch in Serin; see `serin branch`");
  ASSIGN_OR_RETURN(const nacos::ConfigName name, ConfigNameIn(call.parameters));
  ASSIGN_OR_RETURN(const NacosRequester requester, RequesterOf(call));
  Delivery& delivery = call.backend.delivery;
  ASSIGN_OR_RETURN(const std::shared_ptr<const View> view,
                   delivery.FetchByNacosName(requester, name));
  const std::shared_ptr<const NacosText> config = NacosText::Of(view.get());
  if (config->text.empty()) {
    call.reply->Send({.status = 404, .body = "config data not exist"});
    return absl::OkStatus();
  }
  http::Response response{
      .content_type = "text/plain;charset=UTF-8",
      .headers = {{"Content-MD5", config->md5},
                  {"Config-Type", TypeOf(view->layers().front().format)},
                  {"Last-Modified", absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT",
                                                     view->publish_time(), absl::UTCTimeZone())},
                  {"Cache-Control", "no-cache,no-store"}},
      .shared_body = {config, &config->text},
      .while_sending = [&delivery, view](auto disconnect) {
        return delivery.Sending(view, std::move(disconnect));
      }};
  if (view->layers().size() > 1) response.headers.emplace_back("isBeta", "true");
  call.reply->Send(std::move(response));
  return absl::OkStatus();
}

absl::Status PublishConfig(const Call& call) {
  return ForwardWrite(call, call.parameters.Text("content"));
}

absl::Status RemoveConfig(const Call& call) { return ForwardWrite(call, std::nullopt); }

}  // namespace serin::config::nacos_api

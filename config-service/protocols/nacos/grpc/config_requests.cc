#include <utility>
#include <vector>

#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/limits.h"
#include "common/model/nacos/text.h"
#include "config-service/core/delivery/json_string.h"
#include "config-service/protocols/nacos/grpc/requests.h"
#include "config-service/protocols/nacos/writes.h"

namespace serin::config::nacos_api {
namespace {

template <typename Named>
nacos::ConfigName NameIn(const Named& named) {
  return {named.tenant(), named.group(), named.data_id()};
}

absl::StatusOr<NacosRequester> RequesterFor(Request& request, const nacos::ConfigName& name,
                                            bool only_listens, std::string tag) {
  const Message& message = request.message;
  Signature signature =
      Signature::OfConfig(message.Header("Timestamp"), name.tenant, name.group, only_listens);
  signature.app = message.Header("Spas-AccessKey");
  signature.value = message.Header("Spas-Signature");
  signature.version = message.Header("signatureVersion");
  request.credentials.Add(signature, request.backend.Now(),
                          request.backend.options.allowed_clock_skew);

  Client client = request.connection.client();
  if (tag.empty()) tag = message.Header("Vipserver-Tag");
  RETURN_IF_ERROR(limits::CheckLength("the tag", tag, limits::kTermBytes));
  if (!tag.empty()) client.labels.push_back(std::move(tag));
  return request.credentials.AsRequester(std::move(client));
}

std::string ContentAsJson(const View& view) {
  return JsonString(nacos::TextOf(view.layers().front().format, view.entries()));
}

absl::Status ForwardWrite(Request& request, ConfigWrite write) {
  WriteConfig(request.backend, request.credentials, std::move(write),
              [responder = request.responder](const absl::Status& status) {
                status.ok() ? responder->Succeed() : responder->Fail(status);
              });
  return absl::OkStatus();
}

}  // namespace

absl::Status Answer(Request& request, const wire::ConfigQueryRequest& query) {
  const nacos::ConfigName name = NameIn(query);
  ASSIGN_OR_RETURN(NacosRequester requester,
                   RequesterFor(request, name, /*only_listens=*/false, query.tag()));
  ASSIGN_OR_RETURN(const std::shared_ptr<const View> view,
                   request.connection.listens().Read(std::move(requester), name));
  const std::string md5 = NacosText::Of(view.get())->md5;
  if (md5.empty()) {
    request.responder->SayConfigIsMissing();
    return absl::OkStatus();
  }
  // Never a `tag`, which is text to some SDKs and a flag to others.
  const Json fields{{"md5", md5},
                    {"contentType", TypeOf(view->layers().front().format)},
                    {"encryptedDataKey", ""},
                    {"lastModified", absl::ToUnixMillis(view->publish_time())},
                    {"beta", view->layers().size() > 1}};
  request.responder->Succeed(fields, "content", {.shared = view->Encoded(ContentAsJson)},
                             [&delivery = request.backend.delivery, view](auto disconnect) {
                               return delivery.Sending(view, std::move(disconnect));
                             });
  return absl::OkStatus();
}

absl::Status Answer(Request& request, const wire::ConfigBatchListenRequest& listen) {
  const auto& contexts = listen.config_listen_contexts();
  std::vector<nacos::ConfigName> changed;
  if (listen.has_listen() && !listen.listen()) {
    request.connection.listens().Remove(
        ToVector(contexts, NameIn<wire::ConfigBatchListenRequest::Context>));
  } else if (!contexts.empty()) {
    ASSIGN_OR_RETURN(NacosRequester requester,
                     RequesterFor(request, NameIn(contexts[0]), /*only_listens=*/true, ""));
    const auto entries = ToVector(contexts, [](const auto& context) {
      return NacosListens::Entry{NameIn(context), context.md5()};
    });
    ASSIGN_OR_RETURN(changed, request.connection.listens().Add(std::move(requester), entries));
  }
  request.responder->Succeed({{"changedConfigs", ToVector(changed, FieldsOf)}});
  return absl::OkStatus();
}

absl::Status Answer(Request& request, const wire::ConfigPublishRequest& publish) {
  const wire::ConfigPublishRequest::Additions& more = publish.addition_map();
  return ForwardWrite(request, {.name = NameIn(publish),
                                .content = publish.content(),
                                .cas_md5 = publish.cas_md5(),
                                .is_gray = !more.tag().empty() || !more.beta_ips().empty(),
                                .has_data_key = !more.encrypted_data_key().empty()});
}

absl::Status Answer(Request& request, const wire::ConfigRemoveRequest& remove) {
  return ForwardWrite(request, {.name = NameIn(remove), .is_gray = !remove.tag().empty()});
}

}  // namespace serin::config::nacos_api

#include "tests/bench/rig/installation.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/base/crypto.h"
#include "serin/client/v1/config.pb.h"
#include "tests/support/replica.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::test {
namespace {

client::v1::Client ShopsClient(size_t index) {
  client::v1::Client client;
  client.set_app("shop");
  client.set_id(absl::StrCat("web-", index));
  client.set_ip(Installation::AddressOf(index));
  return client;
}

}  // namespace

Installation::Installation(Shape shape, const std::vector<std::string>& postgres_settings)
    : directory_(Must(files::TemporaryDirectory::Make("serin-bench"))),
      stack_(
          Must(stack::Stack::Prepare(directory_.path(), {.configs = {{"dev"}}, .durable = true}))) {
  std::ranges::copy(postgres_settings, std::back_inserter(stack_->postgres().command().arguments));
  OnServersCore([this] { Must(stack_->Start()); });
  shop_.emplace(writers_address(), stack_->token(), "shop");
  shop_->CreateApp();
  Values values;
  for (int index = 0; index < shape.keys; ++index)
    values[Key(index)] = crypto::RandomHex((shape.bytes_each - Key(index).size()) / 2);
  shop_->Release(values);
  // Its name is as long as `default`, so that all of Apollo's answers have one size.
  shop_->StartGray({{Key(1), FreshValue()}}, "labels: 'canary' ips: '192.168.0.0/16' percent: 10",
                   "@preview");
  AwaitReplica();
}

std::string Installation::Key(int index) { return absl::StrFormat("shop.k.%05d", index); }

std::string Installation::AddressOf(size_t client) {
  return absl::StrCat("10.", client >> 16, ".", (client >> 8) % 256, ".", client % 256);
}

void Installation::AwaitReplica() const {
  const int64_t revision = shop_->Resolve().revision();
  WaitUntil("the replica has caught up",
            [&] { return StatusOfReplica(replica()).revision >= revision; });
}

Processes Installation::all() const {
  Processes processes;
  for (const stack::Server& server : stack_->servers()) processes.ids.push_back(server.id());
  return processes;
}

GrpcCall Installation::Read() const {
  client::v1::GetConfigRequest request;
  *request.mutable_client() = ShopsClient(1);
  request.set_namespace_("application");
  return {"/serin.client.v1.ConfigService/GetConfig", request.SerializeAsString()};
}

GrpcCall Installation::Watch(size_t client) const {
  client::v1::WatchRequest request;
  *request.mutable_subscribe()->mutable_client() = ShopsClient(client);
  request.mutable_subscribe()->add_namespaces()->set_name("application");
  return {"/serin.client.v1.ConfigService/Watch", request.SerializeAsString(), /*is_stream=*/true};
}

GrpcCall Installation::PrepareWrite(const std::string& value) const {
  v1::PublishRequest request;
  request.set_name(shop_->Name());
  request.set_etag(shop_->Set({{Key(0), value}}).etag());
  request.set_request_id(FreshValue());
  return {.path = "/serin.v1.ReleaseService/Publish",
          .request = request.SerializeAsString(),
          .token = stack_->token()};
}

}  // namespace serin::test

#include "config-service/protocols/nacos/writes.h"

#include <utility>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/nacos/users.h"
#include "common/secrets/nacos_token.h"
#include "serin/v1/nacos.pb.h"

namespace serin::config::nacos_api {
namespace {

// What the portal is shown. An access key only reads, so its client writes as one with no login.
absl::StatusOr<std::string> BearerFor(const Backend& backend, const Login& login) {
  // Longer than a call waits, and than clocks may differ.
  constexpr absl::Duration kLife = absl::Minutes(10);
  if (login.kind() == Login::KIND_SERIN_TOKEN) return login.secret();
  secrets::NacosToken token{backend.environment(), login};
  if (login.kind() != Login::KIND_NACOS_USER) {
    token.login.Clear();
    token.login.set_kind(Login::KIND_NACOS_USER);
    token.login.set_name(std::string(nacos::kAnonymous));
  }
  token.login.set_expire_seconds(absl::ToUnixSeconds(backend.Now() + kLife));
  return secrets::SealNacosToken(token);
}

absl::Status CheckIsSupported(const ConfigWrite& write) {
  if (write.is_gray) {
    return Error(reasons::kInvalidField, "a client cannot change a gray version; in Serin that ",
                 "is a branch, which `serin branch` makes");
  }
  if (write.has_data_key) {
    return Error(reasons::kInvalidField, "Serin does not store a cipher- config's data key; ",
                 "publish the plain text, and mark it with `serin secret`");
  }
  return absl::OkStatus();
}

absl::Status SendToPortal(Backend& backend, const Credentials& credentials, ConfigWrite write,
                          const std::function<void(const absl::Status&)>& done) {
  RETURN_IF_ERROR(CheckIsSupported(write));
  ASSIGN_OR_RETURN(const std::string bearer, BearerFor(backend, credentials.login()));
  const auto answer = [&delivery = backend.delivery, credentials,
                       done](const absl::StatusOr<v1::NacosConfigChange>& change) {
    if (!change.ok()) {
      const bool has_key = credentials.login().kind() == Login::KIND_ACCESS_KEY;
      done(has_key && absl::IsUnauthenticated(change.status())
               ? Prefixed("an access key does not publish", change.status())
               : credentials.Explain(change.status()));
      return;
    }
    delivery.AwaitRevision(change->revision(), [done](const absl::Status& fresh) {
      done(Prefixed("the change is stored, but not yet served here", fresh));
    });
  };
  const auto send = [&](auto request) {
    request.set_parent(ResourceName{.env = backend.environment()}.str());
    *request.mutable_config() = write.name.ToProto();
    backend.clients.Call<v1::NacosConfigChange>(bearer, std::move(request), answer);
  };
  if (!write.content) {
    send(v1::RemoveNacosConfigRequest());
    return absl::OkStatus();
  }
  v1::PublishNacosConfigRequest request;
  request.set_content(*std::move(write.content));
  request.set_cas_md5(write.cas_md5);
  send(std::move(request));
  return absl::OkStatus();
}

}  // namespace

void WriteConfig(Backend& backend, const Credentials& credentials, ConfigWrite write,
                 const std::function<void(const absl::Status&)>& done) {
  const absl::Status sent = SendToPortal(backend, credentials, std::move(write), done);
  if (!sent.ok()) done(sent);
}

}  // namespace serin::config::nacos_api

#include "common/net/rpc/server_credentials.h"

#include <string>

#include "absl/synchronization/mutex.h"
#include "grpc/grpc.h"
#include "grpc/grpc_security.h"

namespace serin::rpc {
namespace {

// gRPC's own file watcher would take up a certificate whose key has not been replaced yet, and
// fail every handshake until it has. Only its C interface takes a pair that has been checked.
class ReloadingCredentials final : public grpc::ServerCredentials {
 public:
  ReloadingCredentials(const tls::Certificates& certificates,
                       const tls::Authorities* client_authorities)
      : certificates_(certificates), client_authorities_(client_authorities) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*unused*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(
            client_authorities_ ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
                                : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE,
            [](void* self, grpc_ssl_server_certificate_config** config) {
              return static_cast<ReloadingCredentials*>(self)->Fetch(config);
            },
            this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  // Called before each handshake.
  grpc_ssl_certificate_config_reload_status Fetch(grpc_ssl_server_certificate_config** config) {
    const std::shared_ptr<const tls::KeyPair> key_pair = certificates_.current();
    const std::shared_ptr<const std::string> trusted =
        client_authorities_ == nullptr ? nullptr : client_authorities_->current();
    const absl::MutexLock lock(&mutex_);
    if (given_key_pair_ == key_pair && given_authorities_ == trusted)
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    given_key_pair_ = key_pair;
    given_authorities_ = trusted;
    const tls::Pems& texts = key_pair->texts;
    const grpc_ssl_pem_key_cert_pair pair{texts.key.c_str(), texts.chain.c_str()};
    // gRPC aborts without authorities, even if it asks no client for a certificate.
    const std::string& authorities = trusted == nullptr ? texts.chain : *trusted;
    *config = grpc_ssl_server_certificate_config_create(authorities.c_str(), &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const tls::Certificates& certificates_;
  const tls::Authorities* const client_authorities_;
  absl::Mutex mutex_;
  std::shared_ptr<const tls::KeyPair> given_key_pair_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const std::string> given_authorities_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(
    const tls::Certificates& certificates, const tls::Authorities* client_authorities) {
  return std::make_shared<ReloadingCredentials>(certificates, client_authorities);
}

}  // namespace serin::rpc

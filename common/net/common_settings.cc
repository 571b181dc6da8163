#include "common/net/common_settings.h"

#include "absl/flags/flag.h"

#include "common/base/macros.h"
#include "common/base/runtime/flags.h"
#include "common/model/address.h"

ABSL_FLAG(std::string, tls_cert_file, "",
          "PEM file with this service's certificate, followed by its chain. With it, both ports "
          "accept only TLS");
ABSL_FLAG(std::string, tls_key_file, "",
          "PEM file with the private key of --tls_cert_file, without a passphrase");
ABSL_FLAG(std::string, tls_ca_file, "",
          "PEM file with the certificate authorities to trust for the other services; by default "
          "the system's");
ABSL_FLAG(std::string, admin_tls_name, "",
          "The name to expect in the admin service's certificate; by default the host in its "
          "address. Set it if admin replicas are reached by IP address or as a list, and on them "
          "too, since they call each other");
ABSL_FLAG(uint32_t, grpc_max_connections, 100'000, "How many gRPC connections to serve at once");
ABSL_FLAG(absl::Duration, shutdown_delay, absl::ZeroDuration(),
          "How long to keep serving after SIGTERM while reporting not ready, so that load "
          "balancers can stop sending traffic. At most 10m");

namespace serin {

absl::StatusOr<CommonSettings> CommonSettings::Read() {
  CommonSettings settings;
  const tls::Pems paths{absl::GetFlag(FLAGS_tls_cert_file), absl::GetFlag(FLAGS_tls_key_file)};
  if (paths.chain.empty() != paths.key.empty()) {
    return absl::InvalidArgumentError("--tls_cert_file and --tls_key_file: give both or neither");
  }
  dial::WatchedFiles& watched = settings.to_others.watched;
  if (const std::string path = absl::GetFlag(FLAGS_tls_ca_file); !path.empty()) {
    settings.authorities = std::make_shared<tls::Authorities>(path);
    RETURN_IF_ERROR(settings.authorities->Reload().status());
    watched.authorities = settings.authorities->validated_path();
  }
  if (!paths.chain.empty()) {
    settings.certificates = std::make_shared<tls::Certificates>(paths);
    RETURN_IF_ERROR(settings.certificates->Reload().status());
    watched.chain = settings.certificates->validated_chain_path();
    watched.key = settings.certificates->validated_key_path();
  }
  settings.to_admin = settings.to_others;
  settings.to_admin.server_name = absl::GetFlag(FLAGS_admin_tls_name);
  ASSIGN_OR_RETURN(settings.grpc_max_connections, CountFlag(FLAGS_grpc_max_connections));
  ASSIGN_OR_RETURN(settings.shutdown_delay,
                   TimeFlag(FLAGS_shutdown_delay, absl::ZeroDuration(), absl::Minutes(10)));
  return settings;
}

std::string CommonSettings::Advertised(const std::string& address) const {
  if (certificates == nullptr || address.empty()) return address;
  return absl::StrCat(kTlsScheme, WithoutTlsScheme(address));
}

}  // namespace serin

#include "common/dial/dial.h"

#include "absl/strings/match.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

#include "common/files/files.h"
#include "common/model/address.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::dial {
namespace {

std::shared_ptr<grpc::ChannelCredentials> CredentialsFrom(const Tls& tls) {
  constexpr unsigned kSecondsBetweenReads = 1;
  grpc::experimental::TlsChannelCredentialsOptions options;
  if (!tls.ca_file.empty() || !tls.cert_file.empty()) {
    options.set_certificate_provider(
        std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
            tls.key_file, tls.cert_file, tls.ca_file, kSecondsBetweenReads));
  }
  if (!tls.ca_file.empty()) options.watch_root_certs();
  if (!tls.cert_file.empty()) options.watch_identity_key_cert_pairs();
  return grpc::experimental::TlsCredentials(options);
}

}  // namespace

absl::Status CheckCaFile(const std::string& path) {
  if (path.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string text, files::ReadFile(path));
  if (absl::StrContains(text, "-----BEGIN CERTIFICATE-----")) return absl::OkStatus();
  return Error(reasons::kInvalidField, files::QuotePath(path), " has no certificate in PEM form");
}

std::shared_ptr<grpc::Channel> Dial(const std::string& address, const Tls& tls,
                                    grpc::ChannelArguments& arguments) {
  if (!UsesTls(address)) {
    return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  }
  if (!tls.server_name.empty()) arguments.SetSslTargetNameOverride(tls.server_name);
  return grpc::CreateCustomChannel(std::string(WithoutTlsScheme(address)), CredentialsFrom(tls),
                                   arguments);
}

}  // namespace serin::dial

#include "common/net/client/dial.h"

#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/model/address.h"

namespace serin::dial {
namespace {

absl::StatusOr<std::string> ReadCaFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string text, files::ReadFile(path));
  const size_t last = text.rfind("-----BEGIN CERTIFICATE-----");
  if (last == std::string::npos)
    return Error(reasons::kInvalidField, files::QuotePath(path), " has no certificate in PEM form");
  if (text.find("-----END CERTIFICATE-----", last) == std::string::npos)
    return Error(reasons::kInvalidField, files::QuotePath(path), " is cut off in a certificate");
  return text;
}

std::shared_ptr<grpc::ChannelCredentials> CredentialsFrom(const Tls& tls) {
  constexpr unsigned kSecondsBetweenReads = 1;
  // Fails every handshake, where empty text would stand for the system's authorities.
  constexpr const char* kNobody = "none";
  const auto& [authorities, chain, key] = tls.watched;
  grpc::experimental::TlsChannelCredentialsOptions options;
  if (!tls.ca_file.empty()) {
    options.set_certificate_provider(
        std::make_shared<grpc::experimental::StaticDataCertificateProvider>(
            ReadCaFile(tls.ca_file).value_or(kNobody)));
  } else if (!authorities.empty() || !chain.empty()) {
    options.set_certificate_provider(
        std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
            key, chain, authorities, kSecondsBetweenReads));
  }
  if (!tls.ca_file.empty() || !authorities.empty()) options.watch_root_certs();
  if (!chain.empty()) options.watch_identity_key_cert_pairs();
  return grpc::experimental::TlsCredentials(options);
}

}  // namespace

absl::Status CheckCaFile(const std::string& path) {
  return path.empty() ? absl::OkStatus() : ReadCaFile(path).status();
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

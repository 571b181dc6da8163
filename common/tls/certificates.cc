#include "common/tls/certificates.h"

#include <boost/asio/ssl/context.hpp>
#include <ctime>

#include "absl/time/clock.h"

#include "common/files/files.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::tls {
namespace {

using Context = boost::asio::ssl::context;

absl::StatusOr<std::string> ReadPem(const char* flag, const std::string& path) {
  absl::StatusOr<std::string> text = files::ReadFile(path);
  RETURN_IF_ERROR(Prefixed(flag, text.status()));
  return text;
}

absl::StatusOr<Identity> IdentityFrom(Pems texts) {
  const auto context = std::make_shared<Context>(Context::tls_server);
  SSL_CTX* native = context->native_handle();
  SSL_CTX_set_min_proto_version(native, TLS1_2_VERSION);
  // OpenSSL would otherwise ask for a key's passphrase on the terminal.
  context->set_password_callback([](size_t, Context::password_purpose) { return std::string(); });

  boost::system::error_code error;
  if (context->use_certificate_chain(boost::asio::buffer(texts.chain), error)) {
    return absl::InvalidArgumentError("--tls_cert_file: not a usable certificate in PEM form: " +
                                      error.message());
  }
  if (context->use_private_key(boost::asio::buffer(texts.key), Context::pem, error) ||
      SSL_CTX_check_private_key(native) != 1) {
    return absl::InvalidArgumentError(
        "--tls_key_file: not the key of --tls_cert_file, in PEM form and without a passphrase");
  }
  if (!texts.authorities.empty() &&
      Context(Context::tls)
          .add_certificate_authority(boost::asio::buffer(texts.authorities), error)) {
    return absl::InvalidArgumentError("--tls_ca_file: not certificates in PEM form");
  }
  std::tm expiry{};
  ASN1_TIME_to_tm(X509_get0_notAfter(SSL_CTX_get0_certificate(native)), &expiry);
  const absl::Time expire_time = absl::FromTM(expiry, absl::UTCTimeZone());
  if (expire_time < absl::Now())
    return absl::InvalidArgumentError("--tls_cert_file: it has expired");
  return Identity{std::move(texts), expire_time, context};
}

}  // namespace

absl::StatusOr<bool> Certificates::Reload() {
  Pems texts;
  ASSIGN_OR_RETURN(texts.chain, ReadPem("--tls_cert_file", paths_.chain));
  ASSIGN_OR_RETURN(texts.key, ReadPem("--tls_key_file", paths_.key));
  if (!paths_.authorities.empty()) {
    ASSIGN_OR_RETURN(texts.authorities, ReadPem("--tls_ca_file", paths_.authorities));
    if (texts.authorities.empty()) return absl::InvalidArgumentError("--tls_ca_file: it is empty");
  }
  if (const auto held = current(); held != nullptr && held->texts == texts) return false;
  ASSIGN_OR_RETURN(Identity identity, IdentityFrom(std::move(texts)));
  const absl::MutexLock lock(&mutex_);
  current_ = std::make_shared<const Identity>(std::move(identity));
  return true;
}

std::shared_ptr<const Identity> Certificates::current() const {
  const absl::MutexLock lock(&mutex_);
  return current_;
}

}  // namespace serin::tls

#include "common/net/tls/certificates.h"

#include <algorithm>
#include <boost/asio/ssl/context.hpp>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/net/tls/validity.h"

namespace serin::tls {
namespace {

using Context = boost::asio::ssl::context;

absl::StatusOr<std::string> ReadPem(const char* flag, const std::string& path) {
  absl::StatusOr<std::string> text = files::ReadFile(path);
  RETURN_IF_ERROR(Prefixed(flag, text.status()));
  return text;
}

Validity ValidityOfChain(SSL_CTX* context) {
  Validity all = ValidityOf(SSL_CTX_get0_certificate(context));
  STACK_OF(X509)* issuers = nullptr;
  SSL_CTX_get_extra_chain_certs(context, static_cast<void*>(&issuers));
  for (int i = 0; i < sk_X509_num(issuers); ++i) {
    const Validity issuer = ValidityOf(sk_X509_value(issuers, i));
    all = {std::max(all.start, issuer.start), std::min(all.end, issuer.end)};
  }
  return all;
}

absl::StatusOr<KeyPair> KeyPairFrom(Pems texts) {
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
  const auto [start, end] = ValidityOfChain(native);
  if (end < absl::Now())
    return absl::InvalidArgumentError("--tls_cert_file: it or its chain has expired");
  if (absl::Now() < start) {
    return absl::InvalidArgumentError("--tls_cert_file: it or its chain is not valid until " +
                                      absl::FormatTime(start, absl::UTCTimeZone()));
  }
  return KeyPair{std::move(texts), end, context};
}

}  // namespace

absl::StatusOr<bool> Certificates::Reload() {
  Pems texts;
  ASSIGN_OR_RETURN(texts.chain, ReadPem("--tls_cert_file", paths_.chain));
  ASSIGN_OR_RETURN(texts.key, ReadPem("--tls_key_file", paths_.key));
  if (const auto held = current(); held != nullptr && held->texts == texts) return false;
  ASSIGN_OR_RETURN(KeyPair key_pair, KeyPairFrom(std::move(texts)));
  RETURN_IF_ERROR(validated_chain_.Replace(key_pair.texts.chain));
  RETURN_IF_ERROR(validated_key_.Replace(key_pair.texts.key));
  const absl::MutexLock lock(&mutex_);
  current_ = std::make_shared<const KeyPair>(std::move(key_pair));
  return true;
}

std::shared_ptr<const KeyPair> Certificates::current() const {
  const absl::MutexLock lock(&mutex_);
  return current_;
}

}  // namespace serin::tls

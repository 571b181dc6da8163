#include "common/net/tls/authorities.h"

#include <boost/asio/ssl/context.hpp>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/net/tls/validity.h"

namespace serin::tls {
namespace {

// A bundle often has some certificates that have expired.
absl::Status CheckAuthorities(const std::string& text) {
  boost::asio::ssl::context parser(boost::asio::ssl::context::tls);
  if (boost::system::error_code error;
      text.empty() || parser.add_certificate_authority(boost::asio::buffer(text), error)) {
    return absl::InvalidArgumentError("not certificates in PEM form");
  }
  const auto* found = X509_STORE_get0_objects(SSL_CTX_get_cert_store(parser.native_handle()));
  for (int i = 0; i < sk_X509_OBJECT_num(found); ++i) {
    const auto [start, end] = ValidityOf(X509_OBJECT_get0_X509(sk_X509_OBJECT_value(found, i)));
    if (start <= absl::Now() && absl::Now() <= end) return absl::OkStatus();
  }
  return absl::InvalidArgumentError("each of its certificates has expired or is not valid yet");
}

}  // namespace

absl::StatusOr<bool> Authorities::Reload() {
  absl::StatusOr<std::string> text = files::ReadFile(path_);
  RETURN_IF_ERROR(Prefixed("--tls_ca_file", text.status()));
  if (const auto held = current(); held != nullptr && *held == *text) return false;
  RETURN_IF_ERROR(Prefixed("--tls_ca_file", CheckAuthorities(*text)));
  RETURN_IF_ERROR(validated_.Replace(*text));
  const absl::MutexLock lock(&mutex_);
  current_ = std::make_shared<const std::string>(*std::move(text));
  return true;
}

std::shared_ptr<const std::string> Authorities::current() const {
  const absl::MutexLock lock(&mutex_);
  return current_;
}

}  // namespace serin::tls

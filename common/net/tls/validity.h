#pragma once

#include <openssl/x509.h>

#include <ctime>

#include "absl/time/time.h"

namespace serin::tls {

// A certificate's notBefore and notAfter.
struct Validity {
  absl::Time start;
  absl::Time end;
};

inline Validity ValidityOf(const X509* certificate) {
  const auto time_of = [](const ASN1_TIME* time) {
    std::tm parts{};
    ASN1_TIME_to_tm(time, &parts);
    return absl::FromTM(parts, absl::UTCTimeZone());
  };
  return {time_of(X509_get0_notBefore(certificate)), time_of(X509_get0_notAfter(certificate))};
}

}  // namespace serin::tls

#include "common/model/address.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin {
namespace {

absl::Status CheckHostAndPort(absl::string_view address, absl::string_view example) {
  const absl::string_view rest = WithoutTlsScheme(address);
  const bool has_wrong_scheme =
      std::ranges::any_of(std::array{"http://", "https://", "grpc://", "grpcs://"},
                          [rest](auto scheme) { return absl::StartsWithIgnoreCase(rest, scheme); });
  if (has_wrong_scheme || !absl::StrContains(rest, ':') ||
      !std::ranges::all_of(rest, absl::ascii_isgraph)) {
    return Error(reasons::kInvalidField, Quote(address),
                 " is not a gRPC address: write HOST:PORT, such as ", example, ", or for TLS ",
                 kTlsScheme, "HOST:PORT");
  }
  return absl::OkStatus();
}

}  // namespace

bool UsesTls(absl::string_view address) { return absl::StartsWithIgnoreCase(address, kTlsScheme); }

absl::string_view WithoutTlsScheme(absl::string_view address) {
  return address.substr(UsesTls(address) ? kTlsScheme.size() : 0);
}

absl::Status CheckGrpcAddress(absl::string_view address) {
  return CheckHostAndPort(address, "127.0.0.1:9070");
}

absl::Status CheckConfigAddress(absl::string_view address) {
  return CheckHostAndPort(address, "127.0.0.1:9080");
}

}  // namespace serin

#include "common/model/address.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/status/error.h"
#include "common/status/quote.h"

namespace serin {
namespace {

absl::Status CheckHostAndPort(absl::string_view address, absl::string_view example) {
  if (absl::StartsWithIgnoreCase(address, "http://") ||
      absl::StartsWithIgnoreCase(address, "https://") || !absl::StrContains(address, ':') ||
      !std::ranges::all_of(address, absl::ascii_isgraph)) {
    return Error(reasons::kInvalidField, Quote(address),
                 " is not a gRPC address: write HOST:PORT, such as ", example);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckGrpcAddress(absl::string_view address) {
  return CheckHostAndPort(address, "127.0.0.1:9070");
}

absl::Status CheckConfigAddress(absl::string_view address) {
  return CheckHostAndPort(address, "127.0.0.1:9080");
}

}  // namespace serin

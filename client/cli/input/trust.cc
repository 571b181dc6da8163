#include "client/cli/input/trust.h"

#include <cstdlib>

#include "common/base/error.h"

namespace serin::cli {
namespace {

constexpr const char* kCaVariable = "SERIN_TLS_CA_FILE";

}  // namespace

dial::Tls Trust() {
  return {.ca_file = std::string(absl::NullSafeStringView(std::getenv(kCaVariable)))};
}

absl::Status CheckTrust() { return Prefixed(kCaVariable, dial::CheckCaFile(Trust().ca_file)); }

}  // namespace serin::cli

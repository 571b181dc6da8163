#include "client/cli/input/client_tls.h"

#include <cstdlib>

#include "common/base/error.h"

namespace serin::cli {
namespace {

constexpr const char* kCaVariable = "SERIN_TLS_CA_FILE";

}  // namespace

dial::Tls ClientTls() {
  return {.ca_file = std::string(absl::NullSafeStringView(std::getenv(kCaVariable)))};
}

absl::Status CheckClientTls() {
  return Prefixed(kCaVariable, dial::CheckCaFile(ClientTls().ca_file));
}

}  // namespace serin::cli

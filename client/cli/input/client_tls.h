#pragma once

#include "absl/status/status.h"

#include "common/net/client/dial.h"

namespace serin::cli {

// Whom commands trust at an address that starts with grpcs://, from SERIN_TLS_CA_FILE.
dial::Tls ClientTls();
absl::Status CheckClientTls();

}  // namespace serin::cli

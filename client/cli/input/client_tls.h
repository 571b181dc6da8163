#pragma once

#include "absl/status/status.h"

#include "common/net/client/dial.h"

namespace serin::cli {

// The TLS settings for a grpcs:// address, which trust the authorities in SERIN_TLS_CA_FILE, and a
// check that this file is usable.
dial::Tls ClientTls();
absl::Status CheckClientTls();

}  // namespace serin::cli

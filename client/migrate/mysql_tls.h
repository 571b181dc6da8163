#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace serin::cli {

using UrlParameters = std::vector<std::pair<std::string, std::string>>;

// How a connection to MySQL is protected.
struct MySqlTls {
  // Connector/J's `sslMode`, from the weakest.
  enum class Mode : uint8_t { kDisabled, kPreferred, kRequired, kVerifyCa, kVerifyIdentity };

  // From a JDBC URL's parameters, as MySQL's or MariaDB's Connector/J spells them. The result is
  // never weaker than they ask for, and one that cannot be honoured is an error. Errors quote no
  // value.
  static absl::StatusOr<MySqlTls> FromUrl(const std::string& scheme, const std::string& host,
                                          const UrlParameters& parameters);

  Mode mode = Mode::kVerifyIdentity;
  // The certificates to trust, as PEM. Empty for the system's.
  std::string authority_file;
};

}  // namespace serin::cli

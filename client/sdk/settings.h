#pragma once

#include <filesystem>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "client/sdk/log.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

using Variables = absl::flat_hash_map<std::string, std::string>;

Variables ProcessVariables();

// Fills what `options` leaves open from the variables, the files of settings and the defaults, and
// checks the result. Every optional is then set. `client_id` stays empty if nobody chose one.
absl::StatusOr<Options> CompleteOptions(Options options, const Variables& variables,
                                        const Log& log);

// For messages: "application of shop/prod, cluster eu".
std::string DescribeNamespace(const Options& options, const std::string& name);

// Where the cache is unless a setting says otherwise. Empty if the user has no home.
std::filesystem::path DefaultCacheDirectory(const Variables& variables);

}  // namespace serin::sdk

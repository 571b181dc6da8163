#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "client/cpp/log.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

using Variables = absl::flat_hash_map<std::string, std::string>;

Variables ProcessVariables();

// Fills what `options` leaves open from the variables, the files of settings and the defaults, and
// checks the result. Every optional is then set. `client_id` stays empty if nobody chose one.
absl::StatusOr<Options> CompleteOptions(Options options, const Variables& variables,
                                        const Log& log);

// Completes and checks the options of a Registry, which needs no app and has no local mode.
absl::StatusOr<Options> CompleteRegistryOptions(Options options, const Variables& variables,
                                                const Log& log);

// How a constructor refuses bad settings.
template <typename T>
T ValueOrThrow(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::invalid_argument(std::string(result.status().message()));
  return *std::move(result);
}

// `client_id`, or else the host name.
std::string ClientIdOf(const Options& options);

// For messages: "application of shop/prod, cluster eu".
std::string DescribeNamespace(const Options& options, const std::string& name);

// Where the cache is unless a setting says otherwise. Empty if the user has no home.
std::filesystem::path DefaultCacheDirectory(const Variables& variables);

}  // namespace serin::sdk

#pragma once

#include <optional>

#include "client/cli/framework/invocation.h"
#include "client/migrate/nacos/choices.h"
#include "client/migrate/nacos/destination.h"
#include "client/migrate/nacos/registry.h"

namespace serin::cli {

// At least one of `data` and `server` is there.
struct NacosSources {
  const NacosData* data = nullptr;
  bool is_database = false;
  std::optional<NacosServer> server;
  OperatorsValues operators;
};

// Imports the configs app by app, and then the users and the registry.
absl::Status ImportFromNacos(NacosSources& sources, const NacosChoices& choices,
                             Destination& destination, const v1::ImportDataRequest& options,
                             const Warn& warn, Invocation& run);

}  // namespace serin::cli

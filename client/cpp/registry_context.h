#pragma once

#include <chrono>
#include <utility>

#include "client/cpp/log.h"
#include "client/cpp/replica_link.h"
#include "client/cpp/settings.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

// How long a replica has for the first reply of a registry stream. A registration may have to wait
// for another admin replica to take over.
inline constexpr std::chrono::seconds kRegistryAnswerTimeout(10);

// What a Registry's registrations and subscriptions share.
struct RegistryContext {
  explicit RegistryContext(Options given)
      : log(given.logger),
        options(ValueOrThrow(CompleteRegistryOptions(std::move(given), ProcessVariables(), log))) {}

  const Log log;
  const Options options;
  Connections connections;
};

}  // namespace serin::sdk

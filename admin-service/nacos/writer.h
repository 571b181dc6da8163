#pragma once

#include "absl/status/statusor.h"

#include "admin-service/nacos/handlers.h"
#include "admin-service/nacos/placement.h"

namespace serin::admin {

// What a caller who may write a Nacos config may also know of it.
struct NacosWriter {
  // PERMISSION_DENIED unless the caller, a Nacos user or a user of Serin, may write the config.
  // With `prepares`, they must also be allowed to create what the placement lacks.
  static absl::StatusOr<NacosWriter> Admit(const Read& read, const NacosStore& store,
                                           const Placement& place, bool prepares,
                                           const OpennessFinder& find_openness);

  bool may_read_secrets = false;
};

}  // namespace serin::admin

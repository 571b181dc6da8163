#pragma once

#include <vector>

#include "client/cli/framework/portal.h"
#include "client/migrate/nacos/choices.h"
#include "client/migrate/nacos/data.h"

namespace serin::cli {

// Nacos's users; those that an earlier run may have brought and Nacos no longer has, as deleted;
// and, where Nacos had no sign-in, the user `*` with what its clients use. `data` may be null.
absl::StatusOr<std::vector<v1::ImportedNacosUser>> UsersToImport(const NacosData* data,
                                                                 const NacosChoices& choices,
                                                                 const Portal& portal,
                                                                 const Warn& warn);

}  // namespace serin::cli

#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/cli/framework/portal.h"
#include "client/migrate/nacos/choices.h"
#include "client/migrate/nacos/data.h"
#include "client/migrate/nacos/destination.h"

namespace serin::cli {

// Nacos's users; those that an earlier run may have brought and Nacos no longer has, as deleted;
// and, where Nacos had no sign-in, the user `*` with what its clients use. `data` may be null.
absl::StatusOr<std::vector<v1::ImportedNacosUser>> UsersToImport(const NacosData* data,
                                                                 const NacosChoices& choices,
                                                                 const Portal& portal,
                                                                 const Warn& warn);

// The groups whose configs the users' permissions name without a `*`.
std::set<std::string> GroupsNamedBy(const std::vector<v1::ImportedNacosUser>& users);

// Warns of what clients that have not signed in may do already, as after a run for a Nacos without
// sign-in. Returns whether there is any such thing.
absl::StatusOr<bool> WarnOfWhatIsOpen(const Destination& destination, const Id& env,
                                      const Portal& portal, const Warn& warn);

}  // namespace serin::cli

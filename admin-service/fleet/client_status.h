#pragma once

#include <optional>

#include "admin-service/fleet/session_store.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {

// What a session holds of the namespace or branch `target`, and its progress towards the `expected`
// layers. Unset if it is not one of the target's clients. Reads no clock or store.
std::optional<v1::Client> ClientStatusOf(const StoredSession& stored, const Layers& expected,
                                         const ResourceName& target);

}  // namespace serin::admin

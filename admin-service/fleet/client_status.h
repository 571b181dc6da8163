#pragma once

#include <optional>

#include "admin-service/fleet/session_store.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {

// How a session stands towards the namespace or branch `target`, given the layers that are meant
// for it now. Unset if it is not one of the target's clients. Reads no clock or store.
std::optional<v1::Client> ClientStatusOf(const StoredSession& stored, const Layers& expected,
                                         const ResourceName& target);

}  // namespace serin::admin

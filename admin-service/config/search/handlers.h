#pragma once

#include <cstddef>

#include "admin-service/core/router.h"

namespace serin::admin {

// How much of a value a search or a key's history shows.
inline constexpr size_t kExcerptBytes = 200;

void AddSearchHandler(Router& router);
void AddKeyHistoryHandler(Router& router);

}  // namespace serin::admin

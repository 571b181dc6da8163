#pragma once

#include <cstddef>

namespace serin::admin {

// How much of a value a search or a key's history shows.
inline constexpr size_t kExcerptBytes = 200;

}  // namespace serin::admin

#pragma once

#include "client/stack/stack.h"

namespace serin::stack {

// Restarts any server that dies, and says so on standard error, until a stop is requested. One
// that keeps dying is tried less and less often.
void Supervise(Stack& stack);

}  // namespace serin::stack

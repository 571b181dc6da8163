#pragma once

#include "common/files/descriptor.h"

namespace serin::stack {

using files::Descriptor;

}  // namespace serin::stack

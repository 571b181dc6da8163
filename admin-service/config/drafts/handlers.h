#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddDraftHandlers(Router& router);

}  // namespace serin::admin

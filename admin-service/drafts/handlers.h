#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddDraftHandlers(Router& router);

}  // namespace serin::admin

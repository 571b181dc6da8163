#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddSearchHandler(Router& router);
void AddKeyHistoryHandler(Router& router);

}  // namespace serin::admin

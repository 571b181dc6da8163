#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddSearchHandler(Router& router);
void AddKeyHistoryHandler(Router& router);

}  // namespace serin::admin

#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddGateHandlers(Router& router);
void AddMetricsHandlers(Router& router);

}  // namespace serin::admin

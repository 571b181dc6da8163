#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddEndpointHandlers(Router& router);
void AddWebhookHandlers(Router& router);

}  // namespace serin::admin

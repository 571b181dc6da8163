#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddWebhookHandlers(Router& router);

}  // namespace serin::admin

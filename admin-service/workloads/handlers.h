#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"
#include "admin-service/workloads/lookout.h"

namespace serin::admin::workloads {

void AddBindingHandlers(Router& router, const kube::Clusters& clusters);
void AddWorkloadHandlers(Router& router, const Publisher& publisher, const Lookout& lookout);

}  // namespace serin::admin::workloads

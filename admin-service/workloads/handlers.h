#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/releases/publisher.h"
#include "admin-service/workloads/lookout.h"

namespace serin::admin::workloads {

void AddBindingHandlers(Router& router, const kube::Clusters& clusters);
void AddWorkloadHandlers(Router& router, const Publisher& publisher, const Lookout& lookout);

}  // namespace serin::admin::workloads

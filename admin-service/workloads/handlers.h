#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"
#include "admin-service/workloads/observe/cluster_reader.h"

namespace serin::admin::workloads {

void AddBindingHandlers(Router& router, const kube::Clusters& clusters);
void AddWorkloadHandlers(Router& router, const Publisher& publisher,
                         const ClusterReader& cluster_reader);

}  // namespace serin::admin::workloads

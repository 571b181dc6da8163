#pragma once

#include <string>

#include "admin-service/core/context.h"
#include "admin-service/registry/instance_store.h"
#include "admin-service/registry/service_store.h"

namespace serin::admin {

// Declares operators' changes in the registry, for approvals and freezes.

// `detail` must be the same each time that the same change is made.
void DeclareChange(Write& write, const StoredService& service, absl::string_view what,
                   std::string detail = "");

// `before` is null for a new service.
void DeclareSettings(Write& write, const StoredService* before, const StoredService& after);

// An edit of instances is exempt if it only drains them or gives them their traffic back. `which`
// names the instances for a reader.
void DeclareEdit(Write& write, const StoredService& service, const InstanceRecords& before,
                 const InstanceRecords& after, absl::string_view which,
                 const v1::OverlayEdit& edit);

}  // namespace serin::admin

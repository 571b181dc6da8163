#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/kubernetes.pb.h"

namespace serin::admin::workloads {

// A binding gives an app's environment its Kubernetes cluster and namespace.
struct BindingRecord {
  int64_t id = 0;
  v1::Binding binding;
};

// The settings of a binding that gives none.
v1::Binding DefaultBinding();

// Locks the binding of the app and environment in `name`, as whoever adds a workload or changes the
// binding must. NOT_BOUND if they exist, but have none.
absl::StatusOr<BindingRecord> LockBinding(Write& write, const ResourceName& name);
absl::StatusOr<v1::Binding> SaveBinding(Write& write, const ResourceName& name,
                                        v1::Binding binding);
absl::Status RemoveBinding(Write& write, const BindingRecord& record);
absl::StatusOr<v1::ListBindingsResponse> ListBindingPage(db::Transaction& tx,
                                                         const v1::ListBindingsRequest& request);

}  // namespace serin::admin::workloads

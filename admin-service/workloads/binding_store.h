#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/kubernetes.pb.h"

namespace serin::admin::workloads {

struct BindingRecord {
  int64_t id = 0;
  v1::Binding binding;
};

// The settings of a binding that gives none.
v1::Binding DefaultBinding();

// Of the app and environment in `name`. NOT_BOUND if they exist, but have none. Whoever adds a
// workload or changes the binding holds its lock.
absl::StatusOr<BindingRecord> LockBinding(Write& write, const ResourceName& name);
absl::StatusOr<v1::Binding> SaveBinding(Write& write, const ResourceName& name,
                                        v1::Binding binding);
absl::Status RemoveBinding(Write& write, const BindingRecord& record);
absl::StatusOr<v1::ListBindingsResponse> ListBindingPage(db::Transaction& tx,
                                                         const v1::ListBindingsRequest& request);

}  // namespace serin::admin::workloads

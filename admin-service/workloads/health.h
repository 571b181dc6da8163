#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/verdict/judge.h"
#include "common/db/transaction.h"
#include "common/model/resource_name.h"

namespace serin::admin::workloads {

// How the new pods of the workloads that `rollout` steers are doing. Unset if it steers none.
absl::StatusOr<std::optional<verdict::PodHealth>> LoadPodHealth(db::Transaction& tx,
                                                                const ResourceName& rollout,
                                                                absl::Time now);

}  // namespace serin::admin::workloads

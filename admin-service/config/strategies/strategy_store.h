#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/strategies.pb.h"

namespace serin::admin {

absl::StatusOr<v1::Strategy> FindStrategy(db::Transaction& tx, const ResourceName& name);
// That of the environment that `name` is in, if it has one.
absl::StatusOr<std::optional<v1::Strategy>> StrategyOf(db::Transaction& tx,
                                                       const ResourceName& name);
absl::StatusOr<v1::ListStrategiesResponse> ListStrategies(Read& read,
                                                          const v1::ListStrategiesRequest& request);

// The caller validates `strategy`. SaveStrategy fails with STALE_ETAG unless its etag is the stored
// one.
absl::StatusOr<v1::Strategy> InsertStrategy(Write& write, const ResourceName& name,
                                            const v1::Strategy& strategy);
absl::StatusOr<v1::Strategy> SaveStrategy(Write& write, const ResourceName& name,
                                          const v1::Strategy& strategy);
absl::Status RemoveStrategy(Write& write, const ResourceName& name);

// IN_USE if a strategy names the shared gate or pipeline.
absl::Status CheckNoStrategyUses(db::Transaction& tx, const ResourceName& name);

}  // namespace serin::admin

#pragma once

#include <functional>

#include "admin-service/config/catalog/records.h"
#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"
#include "common/model/resolution/openness.h"

namespace serin::admin {

// Says whether an app admits clients without an access key, which a later domain knows.
using OpennessFinder = std::function<absl::StatusOr<Openness>(db::Transaction&, const AppRecord&,
                                                              const EnvironmentRecord&)>;

void AddNacosBindingHandlers(Router& router);
void AddNacosUserHandlers(Router& router);
void AddNacosConfigHandlers(Router& router, const Publisher& publisher,
                            const OpennessFinder& find_openness);

// For an app that is being deleted: NacosStore::UnbindApp in every environment.
absl::Status UnbindFromNacos(Write& write, const AppRecord& app);

// The Nacos user that a config replica's sealed token stands for. UNAUTHENTICATED if it is not one
// of a Nacos user, or that user has gone or has another password.
absl::StatusOr<internal::v1::Identity> AuthenticateNacosUser(db::Transaction& tx,
                                                             const std::string& token);

}  // namespace serin::admin

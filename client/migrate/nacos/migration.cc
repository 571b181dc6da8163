#include "client/migrate/nacos/migration.h"

#include <algorithm>

#include "client/migrate/import.h"
#include "client/migrate/nacos/access.h"
#include "client/migrate/nacos/configs.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/registry/names.h"

namespace serin::cli {
namespace {

// A service belongs to the app of its name, and Nacos's users reach only apps that came from Nacos.
absl::Status WarnOfNamesakes(const std::vector<v1::ImportedService>& services,
                             const Destination& destination, const std::vector<Id>& brought,
                             const Warn& warn) {
  for (const v1::ImportedService& service : services) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(service.service().name()));
    const Id& app = name.service;
    if (!destination.HasApp(app) || destination.IsOpen(app) ||
        destination.bindings().IsFromNacos(app) || std::ranges::count(brought, app) > 0) {
      continue;
    }
    warn(absl::StrCat("the service ", name.target(), " belongs to Serin's own app ", app.str(),
                      ", so its instances need that app's access key to register; or add --group ",
                      app.str(), "=", app.str(), ", which lets Nacos's users reach all of it"));
  }
  return absl::OkStatus();
}

// A running Nacos changes, so it is read once, and the plan and the import get the same.
absl::StatusOr<std::vector<v1::ImportedService>> ServicesToImport(
    NacosSources& sources, const NacosChoices& choices, const Portal& portal,
    const Destination& destination, const std::vector<Id>& brought, const Warn& warn) {
  std::vector<v1::ImportedService> all;
  if (!sources.server) return all;
  NacosServer& nacos = *sources.server;
  RETURN_IF_ERROR(nacos.SignIn());
  for (const auto& [id, cluster] : choices.tenants) {
    const absl::StatusOr<ResourceName> tenant = registry::GroupName(choices.env, id, "");
    if (!tenant.ok()) {
      warn(
          absl::StrCat("the services of ", Quote(id), " cannot come: ", tenant.status().message()));
      continue;
    }
    ASSIGN_OR_RETURN(auto services, ReadNacosServices(nacos, *tenant, sources.operators, warn));
    RETURN_IF_ERROR(WarnOfNamesakes(services, destination, brought, warn));
    RETURN_IF_ERROR(AddServicesOfSerin(portal, *tenant, services));
    all.insert(all.end(), services.begin(), services.end());
  }
  return all;
}

absl::Status NoteWhoGetsIn(const NacosChoices& choices, const Destination& destination,
                           const Portal& portal, const Warn& warn, Invocation& run) {
  if (!choices.had_sign_in) {
    run.Note("Nacos has no sign-in, so anybody who can reach ", choices.env.str(),
             " may read the configs that come, and find and register services",
             choices.opens_publishing ? ", and publish configs." : ".");
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const bool is_open, WarnOfWhatIsOpen(destination, choices.env, portal, warn));
  run.Note("Nacos has a sign-in, so nothing ", is_open ? "more " : "", "is opened.");
  return absl::OkStatus();
}

void NoteUsers(const std::vector<v1::ImportedNacosUser>& users, bool is_from_database,
               Invocation& run) {
  if (!is_from_database) {
    run.Note("Only --from-mysql brings its users.");
  } else if (std::ranges::all_of(users, &v1::ImportedNacosUser::deleted)) {
    run.Note("Its database has no user that can come; `serin nacos user create` makes one.");
  } else {
    run.Note("Its users keep their passwords.");
  }
}

}  // namespace

absl::Status ImportFromNacos(NacosSources& sources, const NacosChoices& choices,
                             Destination& destination, const v1::ImportDataRequest& options,
                             const Warn& warn, Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  Migration migration{.why_open = "need no sign-in in Nacos"};
  ASSIGN_OR_RETURN(const auto users, UsersToImport(sources.data, choices, portal, warn));
  std::optional<PlacedConfigs> configs;
  if (sources.data != nullptr) {
    RETURN_IF_ERROR(configs.emplace(*sources.data, choices, destination, warn)
                        .Place(GroupsNamedBy(users), run));
    migration.read_first = [&configs](ImportBatcher& batcher) {
      configs->AddTenants(batcher);
      return absl::OkStatus();
    };
    migration.apps = configs->apps();
    migration.read_app = [&configs](const Id& app, ImportBatcher& batcher) {
      return configs->AddApp(app, batcher);
    };
    migration.namespace_count = configs->count();
  }
  ASSIGN_OR_RETURN(const auto services,
                   ServicesToImport(sources, choices, portal, destination, migration.apps, warn));
  // After the apps, since a new service belongs to the app of its name.
  migration.read_last = [&](ImportBatcher& batcher) -> absl::Status {
    if (configs) RETURN_IF_ERROR(configs->AddRemovals(batcher));
    v1::ImportDataRequest part;
    part.mutable_nacos_users()->Add(users.begin(), users.end());
    RETURN_IF_ERROR(batcher.Add(part));
    for (const v1::ImportedService& service : services) {
      part.Clear();
      *part.add_services() = service;
      RETURN_IF_ERROR(batcher.Add(part));
    }
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(NoteWhoGetsIn(choices, destination, portal, warn, run));
  if (choices.had_sign_in) NoteUsers(users, sources.is_database, run);
  return Migrate(migration, options, run);
}

}  // namespace serin::cli

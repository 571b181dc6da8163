#include "admin-service/operations/imports/keyless_apps.h"

#include "admin-service/operations/imports/import_store.h"
#include "admin-service/secrets/access_key_store.h"
#include "common/base/macros.h"

namespace serin::admin::imports {
namespace {

constexpr const char* kKeyless = "keyless";
constexpr const char* kKeyed = "keyed";

std::string AccessStateKey(const ResourceName& name) { return name.key() + " access"; }

}  // namespace

absl::StatusOr<std::vector<KeylessApp>> FindNewlyKeyless(Import& import) {
  std::vector<KeylessApp> apps;
  for (const std::string& text : import.request.open_apps()) {
    ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kAppEnvironment}));
    ASSIGN_OR_RETURN(const std::optional<std::string> before,
                     LoadState(import.tx(), AccessStateKey(name)));
    if (before == kKeyless) continue;
    ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Find(import.tx(), name));
    ASSIGN_OR_RETURN(const Admission admission, app_keys.LoadAdmission(import.tx()));
    apps.push_back({name, admission.openness().app_is_open == false});
  }
  return apps;
}

absl::Status OpenUnlessClosedHere(Import& import, const KeylessApp& app) {
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(import.write, app.name));
  ASSIGN_OR_RETURN(const Admission admission, app_keys.LoadAdmission(import.tx()));
  const Openness& openness = admission.openness();
  if (app.was_closed_by_name || openness.has_enforced_key) {
    import.Warn(app.name.target(), " needs no access key at the source, but ",
                openness.has_enforced_key ? "has an enforced one here" : "was closed here",
                ", so its clients without one will be refused");
  } else if (!openness.is_open()) {
    import.Note(ReportedChange::KIND_OPEN_APP, app.name,
                "let in clients without an access key, as the source does");
    RETURN_IF_ERROR(app_keys.SetOpen(import.write, /*open=*/true).status());
  }
  return SaveState(import.tx(), AccessStateKey(app.name), Scope::Of(app.name), kKeyless);
}

absl::Status NoteKeyIsEnforced(Import& import, const ResourceName& name) {
  return SaveState(import.tx(), AccessStateKey(name), Scope::Of(name), kKeyed);
}

}  // namespace serin::admin::imports

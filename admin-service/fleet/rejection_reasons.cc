#include "admin-service/fleet/rejection_reasons.h"

#include <algorithm>
#include <string>

namespace serin::admin {

void HideReasonFrom(const Rights& rights, const ResourceName& target, v1::Client& client) {
  const Id app(client.app());
  if (client.reason().empty() || app == target.app) return;
  // Another app's client has a public namespace, which is open to all, and its own overrides.
  const auto is_open = [&](const std::string& release) {
    const absl::StatusOr<ResourceName> name = ResourceName::Parse(release);
    return name.ok() && (name->app != app || rights.Allows(v1::PERMISSION_VIEW, Scope::Of(*name)));
  };
  if (!std::ranges::all_of(client.releases(), is_open)) client.clear_reason();
}

}  // namespace serin::admin

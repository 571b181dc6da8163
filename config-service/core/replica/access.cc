#include "config-service/core/replica/access.h"

#include <algorithm>

#include "common/model/resolution/openness.h"

namespace serin::config {

Admission Admit(const AccessRules& rules, const Id& app, Proves proves) {
  using Verdict = Admission::Verdict;
  Openness openness{.environment_is_closed = rules.key_required};
  if (const auto open = rules.open_by_app.find(app.key()); open != rules.open_by_app.end()) {
    openness.app_is_open = open->second;
  }
  const auto found = rules.keys_by_app.find(app.key());
  if (found == rules.keys_by_app.end()) {
    return {openness.is_open() ? Verdict::kAdmitted : Verdict::kRefused};
  }

  const std::vector<AccessKey>& keys = found->second;
  openness.has_enforced_key = std::ranges::any_of(keys, &AccessKey::enforced);
  for (const AccessKey& key : keys) {
    if (key.enforced == openness.has_enforced_key && proves(key.secret)) {
      return {Verdict::kAdmitted, key.id};
    }
  }
  return {openness.is_open() ? Verdict::kObserved : Verdict::kRefused};
}

}  // namespace serin::config

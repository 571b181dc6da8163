#include "config-service/replica/access.h"

#include <algorithm>

namespace serin::config {

Admission Admit(const AccessRules& rules, const Id& app, Proves proves) {
  using Verdict = Admission::Verdict;
  const auto found = rules.keys_by_app.find(app.key());
  if (found == rules.keys_by_app.end()) {
    return {rules.key_required ? Verdict::kRefused : Verdict::kAdmitted};
  }
  const std::vector<AccessKey>& keys = found->second;
  const bool enforcing = std::ranges::any_of(keys, &AccessKey::enforced);
  for (const AccessKey& key : keys) {
    if (key.enforced == enforcing && proves(key.secret)) return {Verdict::kAdmitted, key.id};
  }
  return {enforcing || rules.key_required ? Verdict::kRefused : Verdict::kObserved};
}

}  // namespace serin::config

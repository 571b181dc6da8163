#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"

#include "common/model/id.h"

namespace serin::config {

struct AccessKey {
  std::string id;
  std::string secret;
  // Otherwise it is only observed.
  bool enforced = false;
};

// Who may read from an environment.
struct AccessRules {
  bool key_required = false;
  // By the app's key. Disabled keys are not here.
  absl::flat_hash_map<std::string, std::vector<AccessKey>> keys_by_app;
  // By the app's key, for those that were opened or closed by name.
  absl::flat_hash_map<std::string, bool> open_by_app;
};

struct Admission {
  enum class Verdict : uint8_t { kAdmitted, kObserved, kRefused };

  // kObserved lets through a client that lacks a key which is not enforced yet.
  Verdict verdict = Verdict::kAdmitted;
  // The key that the client has, if any.
  std::string key_id;
};

// Whether the request shows that the client knows this secret.
using Proves = absl::FunctionRef<bool(absl::string_view secret)>;

// The one rule for access keys, over any protocol. Only the keys of the client's own app count.
Admission Admit(const AccessRules& rules, const Id& app, Proves proves);

}  // namespace serin::config

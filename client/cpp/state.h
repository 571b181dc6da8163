#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/formats/profiles.h"
#include "serin/sdk/options.h"
#include "serin/sdk/snapshot.h"

namespace serin::sdk {

using KeyValues = std::map<std::string, std::string>;

// All that is served for one namespace.
struct View {
  std::string id;
  std::vector<std::string> releases;
  // A file's text is under kContentKey.
  KeyValues values;
  bool has_secrets = false;
};

// Those of `options` and, in a pod, the platform, which Spring tells by the same variables.
Profiles ActiveProfiles(const Options& options);

// For a client with no profile, which got `name` without the sections of these conditions.
std::string WarnOfLeftOut(const std::string& name, const std::set<std::string>& conditions);

// One namespace as the application sees it.
struct Layer {
  // The namespace `name` holding `view`. Fails if it should be flattened and cannot be.
  static absl::StatusOr<Layer> Of(const std::string& name, std::shared_ptr<const View> view,
                                  Source source, const Options& options);

  NamespaceStatus status;
  // Both are null until something is loaded.
  std::shared_ptr<const View> view;
  std::shared_ptr<const KeyValues> keys;
  // Empty, unless the client has no profile and the namespace has sections for some.
  std::string profile_warning;
};

// The values from outside the namespaces, which are fixed for a client's life. Overrides win over
// every namespace, and environment variables are the last resort.
struct FixedValues {
  KeyValues overrides;
  absl::flat_hash_map<std::string, std::string> variables;
};

// What a Snapshot shows. It is only ever shared as const.
struct State {
  State(std::shared_ptr<const FixedValues> its_fixed, std::vector<Layer> its_layers);

  // Null if the key is nowhere.
  const std::string* Find(absl::string_view key) const {
    if (const auto found = merged.find(key); found != merged.end()) return found->second.text;
    const auto variable = fixed->variables.find(key);
    return variable == fixed->variables.end() ? nullptr : &variable->second;
  }

  struct Value {
    const std::string* text;
    // 0 for an override, then one more for each namespace.
    size_t rank;
  };

  std::shared_ptr<const FixedValues> fixed;
  std::vector<Layer> layers;
  // The winning value of each key in the overrides and layers, so that a read is one look-up.
  absl::flat_hash_map<absl::string_view, Value> merged;
  // Only for a validator's candidate.
  std::shared_ptr<const std::atomic<bool>> superseded;
};

}  // namespace serin::sdk

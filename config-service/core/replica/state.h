#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

#include "common/model/resolution/directory.h"
#include "config-service/core/replica/access.h"
#include "config-service/core/replica/nacos_rules.h"

namespace serin::config {

// One environment, as of one revision.
struct State {
  int64_t revision = 0;
  Directory directory;
  // By the directory's keys, the latest revision that touched each, even if it was to delete it.
  // By an app's key, the same for its access keys.
  absl::flat_hash_map<std::string, int64_t> revisions;
  AccessRules access;
  NacosRules nacos;
};

// Whose views a change may have altered, by the keys of their ids.
struct Topic {
  // Empty for every namespace: who may read has changed. In the registry, the key of a service or
  // of an instance.
  std::string ns;
  // Empty for the clients of every app, as with a public namespace.
  std::string app;

  bool operator==(const Topic&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Topic& topic) {
    return Hash::combine(std::move(hash), topic.ns, topic.app);
  }
};

using Topics = absl::flat_hash_set<Topic>;

}  // namespace serin::config

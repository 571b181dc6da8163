#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace serin {

enum class IdKind : uint8_t {
  kApp,
  kEnvironment,
  kCluster,
  kNamespace,
  kBranch,
  kAccessKey,
  kPipeline,
  kGate,
  kStrategy,
  kEndpoint,
  kWebhook,
  kWorkload,
  kTenant,
  kGroup,
  kService,
  kInstance,
  kUser,
  kToken
};

// One part of a resource name, such as the "Shop" of "apps/Shop". Ids ignore letter case and keep
// their spelling. This is the one name rule for storage, caches, watches and permissions.
class Id {
 public:
  // Drops white space around `text`, and ".properties" after a namespace's.
  static absl::StatusOr<Id> Parse(IdKind kind, absl::string_view text);

  // The empty id, which stands for "none" or, in a scope, "any".
  Id() = default;
  // For text that has been through Parse before, such as a stored name.
  explicit Id(std::string spelling);

  const std::string& str() const { return spelling_; }
  // Lower case: what to compare, index and store by.
  const std::string& key() const { return key_; }
  bool empty() const { return key_.empty(); }

  friend bool operator==(const Id& a, const Id& b) { return a.key_ == b.key_; }

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Id& id) {
    return Hash::combine(std::move(hash), id.key_);
  }

 private:
  std::string spelling_;
  std::string key_;
};

// Every app has this cluster in each environment, and this namespace in each cluster.
const Id& DefaultCluster();
const Id& DefaultNamespace();
// A namespace's unnamed branch also answers to this.
const Id& GrayBranch();

}  // namespace serin

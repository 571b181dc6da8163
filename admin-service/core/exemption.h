#pragma once

#include <array>
#include <cstdint>

#include "absl/strings/string_view.h"

namespace serin::admin {

// The only grounds on which a write may change what config replicas serve without waiting for
// approvals or a freeze. docs/reference/approvals.md prints this list, and the audit trail names
// each use.
enum class Exemption : uint8_t {
  // Takes back the latest change within the undo window, or one that is still going out.
  kUndo,
  // Takes clients off a branch.
  kNarrow,
  // No client can see it yet, as with a release of a branch that has no rules.
  kUnseen,
  // Adds or changes an access key, and every client that was admitted still is.
  kAddKey,
  kRevokeKey,
  // Takes traffic off an instance, or gives it back.
  kDrain,
  // An administrator's change to the environment, whose guards they can lift anyway.
  kEnvironment,
  // Settles what config replicas serve and a restored database lacks.
  kRestore,
};

// In the order of Exemption's values.
inline constexpr auto kExemptionNames = std::to_array<absl::string_view>(
    {"undo", "narrow", "unseen", "add-key", "revoke-key", "drain", "environment", "restore"});

inline absl::string_view NameOf(Exemption exemption) {
  return kExemptionNames.at(static_cast<size_t>(exemption));
}

}  // namespace serin::admin

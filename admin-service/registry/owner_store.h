#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/registry/locked_registry.h"

// The lease that makes one admin replica the owner of an environment's registry.
namespace serin::admin {

struct AdminReplica {
  // New at each start.
  std::string id;
  // Where the other admin replicas reach it.
  std::string address;
};

// The owner's address, if the lease is another replica's and has not run out.
absl::StatusOr<std::optional<std::string>> FindOtherOwner(db::Transaction& tx,
                                                          int64_t environment_id,
                                                          const AdminReplica& self);

// Takes or renews the lease, unless it is another's, and returns the fence. That rises by one each
// time, so an owner can tell whether anything has happened since the last commit it knows of.
absl::StatusOr<std::optional<int64_t>> TakeOwnership(const LockedRegistry& registry,
                                                     const AdminReplica& self);

absl::Status GiveUpOwnership(db::Transaction& tx, const AdminReplica& self);

}  // namespace serin::admin

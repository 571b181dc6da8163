#pragma once

// The times that docs/clients.md states, as PostgreSQL intervals.
namespace serin::admin::leases {

inline constexpr const char* kReplica = "10 seconds";
// Outlasts a held poll, and the time for which a replica keeps quiet about repeats.
inline constexpr const char* kFetch = "90 seconds";
// Outlasts the SDK's pause after a refusal, and its round of the replicas.
inline constexpr const char* kRefusal = "10 seconds";
// For the clients of a lost replica to find another. Twice the SDK's longest pause.
inline constexpr const char* kReconnection = "30 seconds";
// Apollo's clients fetch at least every five minutes.
inline constexpr const char* kLongestRefresh = "6 minutes";
inline constexpr const char* kRetention = "24 hours";

}  // namespace serin::admin::leases

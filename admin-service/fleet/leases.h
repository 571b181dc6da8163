#pragma once

// How long replicas and clients count as live, and their records are kept, as PostgreSQL intervals.
// docs/reference/client-tracking.md states these times.
namespace serin::admin::leases {

inline constexpr const char* kReplica = "10 seconds";
// Longer than a long poll is held, and than a replica waits before it reports a repeated fetch.
inline constexpr const char* kFetch = "90 seconds";
// Longer than the SDK pauses after a refusal, and takes to try every replica.
inline constexpr const char* kRefusal = "10 seconds";
// The time that a lost replica's clients have to find another. Twice the SDK's longest pause.
inline constexpr const char* kReconnection = "30 seconds";
// Apollo's clients fetch at least every five minutes.
inline constexpr const char* kLongestRefresh = "6 minutes";
// As far back as a rollout compares a client with its own past.
inline constexpr const char* kSamples = "5 minutes";
inline constexpr const char* kRetention = "24 hours";

}  // namespace serin::admin::leases

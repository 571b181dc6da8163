#pragma once

#include <array>
#include <optional>
#include <vector>

#include "admin-service/verdict/roster.h"
#include "serin/v1/gates.pb.h"

// Scores each client's traffic. A sample is expected at the fleet's level in its round, which the
// controls give, times the client's own usual multiple of that level. The first removes what
// changes with time, and the second what differs between processes. A score is a CUSUM of the log
// of how much likelier the samples are if the client has got worse.
namespace serin::admin::verdict {

inline constexpr std::array kTrafficSignals{v1::SIGNAL_ERRORS, v1::SIGNAL_LATENCY,
                                            v1::SIGNAL_TAIL_LATENCY, v1::SIGNAL_REQUESTS};
inline constexpr size_t kRequestsTrack = 3;
static_assert(kTrafficSignals[kRequestsTrack] == v1::SIGNAL_REQUESTS);

// Scores lie between these. A client counts as hurt from kHurtScore.
inline constexpr double kLeastScore = -3;
inline constexpr double kHurtScore = 4;
inline constexpr double kMostScore = 8;

// The log-likelihood ratio for either of two hypotheses, which are as likely as each other.
double EitherOf(double one, double other);

// For how long after its start a process's samples do not count.
absl::Duration WarmUpIn(const Roster& roster, absl::Time time);

// Takes in one round, and returns what each side showed in it.
std::vector<v1::Verdict::Comparison> ScoreRound(const Round& round, const Roster& roster);

// `track` is an index in kTrafficSignals. Each is unset without samples.
std::optional<double> ScoreOf(const Entry& entry, size_t track);
std::optional<double> GrossScoreOf(const Entry& entry, size_t track);
std::optional<double> RecentValue(const Entry& entry, size_t track);
std::optional<double> UsualValue(const Entry& entry, size_t track, const Memory& memory);

// Lately, or 0 if it has no samples.
double RequestRate(const Entry& entry);

}  // namespace serin::admin::verdict

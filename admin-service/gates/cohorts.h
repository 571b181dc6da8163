#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "serin/v1/gates.pb.h"

namespace serin::admin {

// One client's session, as it bears on a change.
struct Observation {
  v1::Client client;
  // Whether the last view that it was sent has the change, and whether it should have it now.
  bool has_change = false;
  bool should_have_change = false;
  bool reports = false;
  // Or else it fetches, and may long-poll.
  bool streams = false;
  // As in StoredSession.
  absl::Time poll_end_time = absl::InfinitePast();
  absl::Time previous_start_time = absl::InfinitePast();
  // False if it could be anybody, so that it speaks neither for nor against the change.
  bool counts = true;
};

// Whether it had a stream or a long poll at some moment after `time`.
bool ListenedAfter(const Observation& observation, absl::Time time);

// Who is on and off a branch, and what has become of them.
struct Cohorts {
  v1::Verdict::Cohort on;
  v1::Verdict::Cohort off;
  // Of those on it: live and running with it; of these, how many can reject and how many long-poll.
  int served = 0;
  int served_reporting = 0;
  int served_polling = 0;
  // Gone too lately to be called vanished.
  int leaving = 0;
  // Gone with their config replica.
  int stranded = 0;
  // Live, but on neither side.
  int uncounted = 0;
  // The worst first.
  std::vector<v1::Verdict::Suspect> suspects;
  std::set<std::string> on_addresses;
  std::set<std::string> off_addresses;
};

// Counts what happened between `since` and `now`. Reads no clock or store.
Cohorts CohortsOf(const std::vector<Observation>& observations, absl::Time since, absl::Time now);

// A verdict with the audience's numbers and suspects, and no outcome yet.
v1::Verdict VerdictAbout(const Cohorts& cohorts);

}  // namespace serin::admin

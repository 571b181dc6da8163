#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "serin/v1/gates.pb.h"

namespace serin::admin {

// One client's session, as evidence about a change that is being rolled out.
struct Observation {
  v1::Client client;
  // Whether the last view that it was sent has the change, and whether it should have it now.
  bool has_change = false;
  bool should_have_change = false;
  // Whether it reports each release as applied or rejected.
  bool reports = false;
  // False for a client that fetches, and may long-poll.
  bool streams = false;
  // For a client that long-polls, whose one session lasts through its restarts: when it last
  // stopped polling, and when it started for the last time but one.
  absl::Time poll_end_time = absl::InfinitePast();
  absl::Time previous_start_time = absl::InfinitePast();
  // False if the client is unidentified, so that it counts neither for nor against the change.
  bool counts = true;
};

// Whether the client had a stream or a long poll at some moment after `time`.
bool ListenedAfter(const Observation& observation, absl::Time time);

// The clients on a branch and the clients off it, counted by what has become of them.
struct Cohorts {
  v1::Verdict::Cohort on;
  v1::Verdict::Cohort off;
  // Clients on the branch that are live and run with it; of these, how many can reject and how many
  // long-poll.
  int served = 0;
  int served_reporting = 0;
  int served_polling = 0;
  // On the branch, and gone too recently to count as vanished.
  int leaving = 0;
  // On the branch, and gone with their config replica.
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

// A verdict with the cohorts' numbers and suspects, and no outcome yet.
v1::Verdict VerdictAbout(const Cohorts& cohorts);

}  // namespace serin::admin

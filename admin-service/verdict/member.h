#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "serin/v1/clients.pb.h"

// What the judge is told about a fleet. Nothing in this folder reads a clock or a store, so any
// replica reaches the same verdict, and a simulation can stand in for the fleet.
namespace serin::admin::verdict {

// How long it can take to notice that a long-polling client has died.
inline constexpr absl::Duration kPollNotice = absl::Seconds(12);

// How far back a client's own past goes, and how long one that has left is remembered.
inline constexpr absl::Duration kPast = absl::Minutes(5);

// One client through its restarts: all the processes that a rule can pick only together.
struct Member {
  // Its id or, without one, its address.
  std::string name;
  // Whether a process of it hears of changes now.
  bool alive = false;
  // Its config replica went away, which says nothing about its own health.
  bool stranded = false;
  // Whether the last view that it was sent has the change, and whether it should have it now.
  bool has_change = false;
  bool should_have_change = false;
  // It has yet to get that view, or to report on it.
  bool pending = false;
  bool rejected = false;
  bool can_reject = false;
  // It has taken the last view that it was sent, but uses some of it only from its next start.
  bool needs_restart = false;
  // It long-polls, so its end is noticed late.
  bool polls = false;
  // When its latest process started, and when one last ended.
  absl::Time start_time = absl::InfinitePast();
  absl::Time end_time = absl::InfinitePast();
  bool said_goodbye = false;

  // The index of the share that it belongs to, if the step's percentage applies to it.
  std::optional<int> share;
  // Its place in the order in which a rising percentage picks clients.
  int hash = 0;
  // A rule that the rollout does not manage gives it the change.
  bool named = false;

  // For naming it in a verdict. May be null.
  const v1::Client* shown = nullptr;
};

// What one client served in one interval.
struct Sample {
  std::string name;
  double seconds = 0;
  double requests = 0;
  double errors = 0;
  // In seconds.
  std::optional<double> mean_latency;
  std::optional<double> tail_latency;
};

// The samples that ended in one interval, at most one for each client.
struct Round {
  absl::Time end;
  std::vector<Sample> samples;
};

}  // namespace serin::admin::verdict

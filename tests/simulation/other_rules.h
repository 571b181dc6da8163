#pragma once

#include "tests/simulation/rollout.h"

namespace serin::simulation {

// The same steps, on clients picked at random, under a rule that other systems use.
//
// kThreshold fails a step in which five one-minute checks find over 1% errors, or a mean latency
// over 1.5 times the usual. kMannWhitney compares the samples of errors and of latency on and off
// the change at the end of each step, and fails it at a one-sided p of 0.01.
Outcome RollOutByOtherRule(World& world, Rule rule);

}  // namespace serin::simulation

#pragma once

#include "serin/v1/rollouts.pb.h"

namespace serin::admin {

// An event is history, and only a final verdict's is worth the series.
inline void AddVerdict(const v1::Verdict& verdict, v1::RolloutEvent& event) {
  v1::Verdict& added = *event.mutable_verdict() = verdict;
  added.clear_live();
  if (verdict.outcome() != v1::Verdict::OUTCOME_PASSED &&
      verdict.outcome() != v1::Verdict::OUTCOME_FAILED) {
    added.clear_series();
  }
}

}  // namespace serin::admin

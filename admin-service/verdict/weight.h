#pragma once

#include <cstddef>
#include <vector>

#include "absl/time/time.h"

// The arithmetic of evidence, which every signal shares.
namespace serin::admin::verdict {

// One subject: its score, and how many of how many controls like it are hurt.
struct Unit {
  double score = 0;
  double hurt_peers = 0;
  double peers = 0;
  // How likely it was to be hurt anyway, at least.
  double least_chance = 0;
};

struct Tally {
  double hurt = 0;
  double all = 0;
};

// A harmful change hurts nearly all who get it, or some. Under either, a subject's likelihood ratio
// is a mixture, which its own score can move only so far.
double WeightOf(const std::vector<Unit>& units, bool has_controls);

// Deploys take the old processes, scale-downs the young, and new ones are slow. So a subject is
// also compared with the controls of about its own age.
bool IsOfAnAge(absl::Time start, absl::Time other_start, absl::Time at);

// A few peers can only excuse a subject more than all the controls do.
Unit AgainstPeers(double score, const Tally& all, const Tally& peers);

absl::Duration MedianOf(std::vector<absl::Duration> times);

// Bounds the work for each hurt subject.
template <typename T>
void ThinOut(std::vector<T>& peers) {
  constexpr size_t kMostPeers = 500;
  const size_t stride = (peers.size() + kMostPeers - 1) / kMostPeers;
  if (stride <= 1) return;
  size_t kept = 0;
  for (size_t i = 0; i < peers.size(); i += stride) peers[kept++] = peers[i];
  peers.resize(kept);
}

}  // namespace serin::admin::verdict

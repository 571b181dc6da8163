#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "tests/faults/crowd.h"
#include "tests/support/loads.h"

namespace serin::faults {

// Deals faults to a site. The seed decides which, their order, their victims and how long they
// last.
class Campaign {
 public:
  Campaign(Site& site, Crowd& crowd, Recorder& recorder, uint64_t seed);

  // Every kind comes once before any comes twice.
  size_t kinds() const { return kinds_.size(); }
  // Returns with the site healed and the crowd at rest.
  void Run(size_t faults);

  // How often each kind was dealt.
  const std::map<std::string, int>& tally() const { return tally_; }
  absl::Duration longest_convergence() const { return longest_convergence_; }

 private:
  struct Kind {
    std::string name;
    std::function<void()> inject;
    // Whether it needs the site to be sound, and so is the first of its round.
    bool comes_first = false;
    // One that pauses the writers takes as long as ten others, and is in every third deck.
    bool is_slow = false;
  };

  void AddKindsFor(const std::string& service, std::vector<Site::Replica>& replicas);
  const Kind& NextKind();
  void PlayRound(size_t most_faults);
  void Settle();
  void SettleAndBackUp();

  void StopEverything();
  void RestoreBackup();
  void UpgradeSchema();
  void BeNoisy();
  void FillClientsDisk();
  // These two also have the clients converge while the fault is in force.
  void AttachStalledReaders();
  void FreezeUntilClientsLeave();

  Site& site_;
  Crowd& crowd_;
  Recorder& recorder_;
  std::mt19937_64 random_;
  std::vector<Kind> kinds_;
  std::vector<const Kind*> deck_;
  size_t decks_ = 0;
  size_t dealt_ = 0;
  // What each writer knew at the last backup.
  std::vector<Writer::Memory> backed_up_;
  // Ticks. Snapshots and caches are written in the background, so may not have the last rest yet.
  int64_t last_rest_ = 0;
  int64_t last_but_one_rest_ = 0;
  std::list<test::StalledReader> stalled_readers_;
  std::optional<test::Load> noise_;
  std::map<std::string, int> tally_;
  absl::Duration longest_convergence_;
};

}  // namespace serin::faults

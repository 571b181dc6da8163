#pragma once

#include <set>
#include <string>
#include <vector>

#include "admin-service/verdict/member.h"
#include "admin-service/verdict/roster.h"
#include "serin/v1/gates.pb.h"

// One look at a fleet: whether the change harms its clients, and who should have it now.
namespace serin::admin::verdict {

// What a gate lets pass.
struct Tolerance {
  int max_rejections = 0;
  // Losses are not held against the change while their share among its clients is within this many
  // points of that among the others.
  double loss_margin = 5;
  std::set<v1::Signal> ignored;
};

struct Fleet {
  absl::Time now;
  // Since when rejections and departures are counted in a verdict.
  absl::Time since;
  std::vector<Member> members;
  // Those that are new since the last look, oldest first.
  std::vector<Round> rounds;
  // The usual time between two samples. Zero if traffic is not measured.
  absl::Duration sample_interval;
  // The percentage of each share. Empty if the rollout picks only by name, or has promoted.
  std::vector<double> percents;
  // Whether harm to all clients alike is put down to something other than the change.
  bool needs_controls = false;
};

struct Finding {
  // Whether enough of the change's clients have just gone for that to change the verdict.
  bool is_settling() const { return leaving > 0 && leaving * 4 >= served; }

  // The numbers, suspects and series, without an outcome.
  v1::Verdict verdict;
  // Why the change is to blame. Empty if it is not.
  std::string breach;
  // What must be settled before the change goes further. Empty if nothing.
  std::string suspicion;

  // The live clients that run with the change. Of these, how many could show that it is bad, how
  // many could only after a restart or once they have warmed up after it, and how many long-poll.
  int served = 0;
  int witnesses = 0;
  int need_restart = 0;
  int warming_up = 0;
  int served_polling = 0;
  // On the change, and gone with their config replica.
  int stranded = 0;
  // On the change, and gone too recently to be judged.
  int leaving = 0;

  // The members that the shares should have now. They point into the fleet.
  std::vector<const Member*> picked;
};

// `bake` bounds how long a second look takes.
Finding Look(const Fleet& fleet, const Tolerance& tolerance, absl::Duration bake, Memory& memory);

// Notes that a gate has passed: the clients that have the change can now vouch for it.
void NotePass(Memory& memory);

}  // namespace serin::admin::verdict

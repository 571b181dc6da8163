#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

// Which core things run on, and what they use.
namespace serin::test {

enum class Core : uint8_t { kServers, kLoad };

// Moves the calling thread, and so whatever it starts from now on.
void MoveTo(Core core);

// Whatever `start` starts stays on the servers' core. The caller goes on on the load's.
void OnServersCore(absl::FunctionRef<void()> start);

// Some processes, with their children.
struct Processes {
  absl::Duration CpuTime() const;
  double ResidentBytes() const;

  std::vector<pid_t> ids;
};

// How long a core has been idle since the machine started, in steps of 10 ms.
absl::Duration IdleTime(Core core);

// Returns once the servers' core has had nothing to do for a while. `pass_time` is given that
// while.
void AwaitQuiet(absl::FunctionRef<void(absl::Duration)> pass_time);

}  // namespace serin::test

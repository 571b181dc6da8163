#include "tests/bench/rig/machine.h"

#include <sched.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>

#include "absl/strings/str_cat.h"

#include "tests/support/waiting.h"

namespace serin::test {
namespace {

int NumberOf(Core core) {
  static const auto* const kAllowed = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    auto* numbers = new std::vector<int>;
    for (int number = 0; number < CPU_SETSIZE; ++number) {
      if (CPU_ISSET(number, &set)) numbers->push_back(number);
    }
    return numbers;
  }();
  if (kAllowed->size() < 2) throw std::runtime_error("the benchmarks need two cores");
  return core == Core::kServers ? kAllowed->front() : kAllowed->back();
}

std::vector<pid_t> WithChildren(const std::vector<pid_t>& parents) {
  std::vector<pid_t> all = parents;
  for (const pid_t parent : parents) {
    std::ifstream children(absl::StrCat("/proc/", parent, "/task/", parent, "/children"));
    for (pid_t child = 0; children >> child;) all.push_back(child);
  }
  return all;
}

}  // namespace

void MoveTo(Core core) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(NumberOf(core), &set);
  if (sched_setaffinity(0, sizeof set, &set) != 0) throw std::runtime_error("cannot pin a thread");
}

void OnServersCore(absl::FunctionRef<void()> start) {
  MoveTo(Core::kServers);
  start();
  MoveTo(Core::kLoad);
}

absl::Duration Processes::CpuTime() const {
  absl::Duration total;
  for (const pid_t id : WithChildren(ids)) {
    clockid_t clock = 0;
    timespec used{};
    if (clock_getcpuclockid(id, &clock) == 0 && clock_gettime(clock, &used) == 0)
      total += absl::DurationFromTimespec(used);
  }
  return total;
}

double Processes::ResidentBytes() const {
  int64_t pages = 0;
  for (const pid_t id : WithChildren(ids)) {
    int64_t mapped = 0;
    int64_t resident = 0;
    std::ifstream(absl::StrCat("/proc/", id, "/statm")) >> mapped >> resident;
    pages += resident;
  }
  return static_cast<double>(pages * sysconf(_SC_PAGESIZE));
}

absl::Duration IdleTime(Core core) {
  const std::string wanted = absl::StrCat("cpu", NumberOf(core));
  std::ifstream stat("/proc/stat");
  for (std::string word; stat >> word && word != wanted;) continue;
  int64_t busy = 0;
  int64_t idle = 0;
  stat >> busy >> busy >> busy >> idle;
  return absl::Seconds(idle) / sysconf(_SC_CLK_TCK);
}

void AwaitQuiet(absl::FunctionRef<void(absl::Duration)> pass_time) {
  // Longer than a config service waits before it reports its clients.
  constexpr absl::Duration kWhile = absl::Milliseconds(150);
  WaitUntil("the servers' core is idle; is something else running?", [&] {
    const absl::Duration before = IdleTime(Core::kServers);
    pass_time(kWhile);
    return IdleTime(Core::kServers) - before >= kWhile * 0.85;
  });
}

}  // namespace serin::test

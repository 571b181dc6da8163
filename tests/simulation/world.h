#pragma once

#include <cstdint>
#include <deque>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "admin-service/verdict/member.h"

namespace serin::simulation {

// Times are seconds from the rollout's start.
inline constexpr double kInterval = 5;
inline constexpr double kHistory = 300;
inline constexpr double kUsualLatency = 0.1;
absl::Time TimeAt(double seconds);

// What goes on in the fleet besides the change.
enum class Scenario : uint8_t {
  kStill,
  kDeploy,
  kAutoscaling,
  kJobs,
  kUneven,
  kLateSamples,
  // Each of the above.
  kAll,
  // A fast deploy that begins with the rollout, of clients that say goodbye and of those that do
  // not.
  kRestart,
  kSilentRestart
};
enum class Change : uint8_t {
  kHarmless,
  kFatal,
  // Makes a process stop cleanly, with a goodbye.
  kQuitting,
  kManyErrors,
  kTwiceTheErrors,
  kSlow,
  kRejected
};

// A fleet of processes that serve requests, fall sick, come and go.
class World {
 public:
  // Runs up to the rollout's start, so that the fleet has a past.
  World(int size, Scenario scenario, Change change, uint64_t seed);

  double now() const { return now_; }
  // Lets one sample interval pass.
  void Advance();

  // The clients as config replicas report them, which may be late.
  std::vector<admin::verdict::Member> Members() const;
  // The samples that have arrived since the last call.
  std::vector<admin::verdict::Round> TakeRounds();

  // Gives the change to these, and to newcomers within `percent`. Returns whether anybody moved.
  bool Assign(const std::set<std::string>& names, double percent);
  void Promote();
  // How many clients have had the change.
  int reached() const { return reached_; }

 private:
  struct Process {
    std::string name;
    int hash = 0;
    double start = 0;
    // When it is stopped, and when it crashed last.
    double stop = 1e9;
    double crash = -1e9;
    // Infinite if nothing restarts it.
    double restart = 1e9;
    bool is_down = false;
    bool is_job = false;
    double requests = 0;
    double errors = 1;
    double latency = 1;
    // How long before the end of a round it is scraped.
    double phase = 0;
    double sick_until = -1e9;
    bool should_have_change = false;
    bool has_change = false;
    bool was_reached = false;
    double changed_from = 1e9;
    double changed_until = 1e9;
  };

  bool Has(Scenario scenario) const { return scenario_ == scenario || scenario_ == Scenario::kAll; }
  bool IsKilledByChange(const Process& process) const;
  double Uniform(double low, double high);
  double LogNormal(double sigma);
  bool Chance(double probability) { return Uniform(0, 1) < probability; }

  Process& Start(double time);
  std::vector<Process*> Servers();
  void PlanRestart();
  void Deploy();
  void Autoscale();
  void StartJobs();
  void Live(Process& process);
  void Deliver(Process& process, double time);
  void Sample(const Process& process, admin::verdict::Round& round);
  // How long after a process ends that is known.
  double Notice(const Process& process) const;

  const int size_;
  const Scenario scenario_;
  const Change change_;
  std::mt19937_64 random_;
  // Whether the clients are Apollo's, which say no goodbye and are missed late.
  bool polls_;
  // Whether a supervisor restarts a process that the change has killed.
  bool restarts_;
  double error_rate_;
  double incident_;
  double outage_;
  double next_batch_;
  double batch_period_;
  int batch_size_;
  double deploy_start_;
  // Whether new processes start only after those that they replace have stopped, and when.
  bool stops_first_ = false;
  std::deque<double> due_starts_;
  double next_scaling_;

  double now_ = -kHistory;
  double percent_ = 0;
  bool is_promoted_ = false;
  int started_ = 0;
  int reached_ = 0;
  std::deque<Process> processes_;
  // With the times at which they arrive.
  std::deque<std::pair<double, admin::verdict::Round>> rounds_;
};

}  // namespace serin::simulation

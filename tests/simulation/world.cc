#include "tests/simulation/world.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/random/distributions.h"
#include "absl/strings/str_cat.h"

namespace serin::simulation {
namespace {

namespace verdict = admin::verdict;

constexpr double kNever = 1e9;

}  // namespace

absl::Time TimeAt(double seconds) {
  return absl::FromUnixMillis(1'800'000'000'000 + std::llround(seconds * 1000));
}

double World::Uniform(double low, double high) { return absl::Uniform(random_, low, high); }

double World::LogNormal(double sigma) {
  return std::exp(absl::Gaussian(random_, -sigma * sigma / 2, sigma));
}

World::World(int size, Scenario scenario, Change change, uint64_t seed)
    : size_(size), scenario_(scenario), change_(change), random_(seed) {
  polls_ = Chance(0.5) && change != Change::kRejected && change != Change::kQuitting;
  restarts_ = Chance(0.5);
  error_rate_ = Chance(0.5) ? 0.001 : 0.01;
  if (change == Change::kManyErrors) error_rate_ = 0.001;
  if (change == Change::kTwiceTheErrors) error_rate_ = 0.01;
  incident_ = Chance(0.2) ? Uniform(-kHistory, 1200) : kNever;
  outage_ = Has(Scenario::kLateSamples) && Chance(0.5) ? Uniform(0, 1200) : kNever;
  next_batch_ = deploy_start_ = Has(Scenario::kDeploy) ? Uniform(-120, 1000) : kNever;
  batch_period_ = Uniform(10, 60);
  constexpr std::array kBatches{0.02, 0.1, 0.25};
  batch_size_ = std::max(1, static_cast<int>(size * kBatches.at(absl::Uniform(random_, 0, 3))));
  next_scaling_ = Has(Scenario::kAutoscaling) ? Uniform(-kHistory, 0) : kNever;
  if (scenario == Scenario::kRestart || scenario == Scenario::kSilentRestart) PlanRestart();
  for (int i = 0; i < size; ++i) Start(-Uniform(3600, 7200));
  while (now_ < 0) Advance();
}

void World::PlanRestart() {
  polls_ = scenario_ == Scenario::kSilentRestart;
  next_batch_ = deploy_start_ = Uniform(-15, 15);
  batch_period_ = Uniform(5, 15);
  stops_first_ = Chance(0.5);
}

bool World::IsKilledByChange(const Process& process) const {
  return (change_ == Change::kFatal || change_ == Change::kQuitting) && process.has_change;
}

World::Process& World::Start(double time) {
  Process& process = processes_.emplace_back();
  process.name = absl::StrCat("pod-", ++started_);
  process.hash = absl::Uniform(random_, 0, 10'000);
  process.start = time;
  process.requests = 20 * LogNormal(Has(Scenario::kUneven) ? 1.2 : 0.5);
  if (Has(Scenario::kUneven) && Chance(0.25)) process.requests = 0;
  process.errors = LogNormal(0.5);
  process.latency = LogNormal(0.3);
  process.phase = Uniform(0, kInterval);
  process.should_have_change = is_promoted_ || process.hash < percent_ * 100;
  Deliver(process, time);
  return process;
}

std::vector<World::Process*> World::Servers() {
  std::vector<Process*> servers;
  for (Process& process : processes_) {
    if (!process.is_job && process.stop == kNever) servers.push_back(&process);
  }
  return servers;
}

// A batch of old processes drains and stops, and as many new ones start.
void World::Deploy() {
  for (; next_batch_ <= now_; next_batch_ += batch_period_) {
    std::vector<Process*> old = Servers();
    std::erase_if(old, [this](const Process* one) { return one->start >= deploy_start_; });
    std::ranges::sort(old, {}, &Process::start);
    old.resize(std::min<size_t>(old.size(), batch_size_));
    for (Process* process : old) {
      process->stop = now_ + Uniform(5, 7);
      if (stops_first_) {
        due_starts_.push_back(process->stop + (batch_period_ / 2));
      } else {
        Start(next_batch_);
      }
    }
    if (old.empty()) next_batch_ = kNever;
  }
  for (; !due_starts_.empty() && due_starts_.front() <= now_; due_starts_.pop_front())
    Start(due_starts_.front());
}

void World::Autoscale() {
  if (next_scaling_ > now_) return;
  next_scaling_ = now_ + Uniform(60, 240);
  std::vector<Process*> servers = Servers();
  const auto have = static_cast<double>(servers.size());
  const auto want = static_cast<size_t>(
      std::round(std::clamp(have * Uniform(0.7, 1.3), size_ * 0.6, size_ * 1.4)));
  for (size_t i = servers.size(); i < want; ++i) Start(now_ - Uniform(0, kInterval));
  std::ranges::sort(servers, {}, &Process::start);
  if (Chance(0.5)) std::shuffle(servers.begin(), servers.end(), random_);
  for (size_t i = want; i < servers.size(); ++i) servers[i]->stop = now_ + Uniform(5, 7);
}

// They serve no requests, and make up about a sixth of the clients.
void World::StartJobs() {
  for (int i = absl::Poisson<int>(random_, size_ * 0.2 * kInterval / 45); i > 0; --i) {
    Process& job = Start(now_ - Uniform(0, kInterval));
    job.is_job = true;
    job.requests = 0;
    job.stop = job.start + Uniform(5, 85);
  }
}

void World::Deliver(Process& process, double time) {
  if (process.is_down || process.stop <= time || process.has_change == process.should_have_change)
    return;
  process.has_change = process.should_have_change;
  if (!process.has_change) {
    process.changed_until = time;
    return;
  }
  process.changed_from = time;
  process.changed_until = kNever;
  if (!std::exchange(process.was_reached, true)) ++reached_;
}

void World::Live(Process& process) {
  if (Chance(kInterval / 7200)) process.sick_until = now_ + 30;
  if (process.is_down && process.restart <= now_) {
    process.is_down = false;
    process.start = process.restart;
    Deliver(process, process.start);
  }
  if (process.is_down) return;
  const bool is_killed = IsKilledByChange(process);
  if (!is_killed && !Chance(kInterval / (24 * 3600))) return;
  const double crash = is_killed ? std::max(process.changed_from, process.start) + Uniform(0, 3)
                                 : now_ - Uniform(0, kInterval);
  if (crash > now_) return;
  process.is_down = true;
  process.crash = crash;
  process.restart =
      is_killed && (!restarts_ || change_ == Change::kQuitting) ? kNever : crash + Uniform(1, 10);
}

void World::Sample(const Process& process, verdict::Round& round) {
  const double to = now_ - process.phase;
  const double from = to - kInterval;
  if (process.is_job || process.start > from || process.stop < to) return;
  if (process.is_down && process.crash < to) return;
  if (Has(Scenario::kLateSamples) && Chance(0.2)) return;
  const auto part = [&](double begin, double end) {
    return std::max(0.0, std::min(to, end) - std::max(from, begin)) / kInterval;
  };
  const auto times = [](double factor, double share) { return 1 + ((factor - 1) * share); };
  const double changed = part(process.changed_from, process.changed_until);
  const double sick = part(process.sick_until - 30, process.sick_until);
  const double incident = part(incident_, incident_ + 60);
  const double draining = part(process.stop - kInterval, kNever);
  const double warming = part(process.start, process.start + 30);

  double errors =
      error_rate_ * process.errors * LogNormal(0.3) * times(20, sick) * times(10, incident);
  if (change_ == Change::kManyErrors) errors *= times(50, changed);
  if (change_ == Change::kTwiceTheErrors) errors *= times(2, changed);
  double latency =
      kUsualLatency * process.latency * times(4, sick) * times(3, incident) * times(3, warming);
  if (change_ == Change::kSlow) latency *= times(2, changed);

  verdict::Sample& sample = round.samples.emplace_back();
  sample.name = process.name;
  sample.seconds = kInterval;
  sample.requests = absl::Poisson<int>(random_, process.requests * kInterval * (1 - draining));
  if (sample.requests == 0) return;
  sample.errors =
      std::min<double>(sample.requests, absl::Poisson<int>(random_, sample.requests * errors));
  sample.mean_latency = latency * LogNormal(std::sqrt(0.04 + std::log1p(2 / sample.requests)));
}

void World::Advance() {
  now_ += kInterval;
  Deploy();
  Autoscale();
  if (Has(Scenario::kJobs)) StartJobs();
  verdict::Round round{TimeAt(now_)};
  round.samples.reserve(processes_.size());
  for (Process& process : processes_) {
    if (process.stop > now_) Live(process);
    Sample(process, round);
  }
  std::erase_if(processes_,
                [this](const Process& process) { return process.stop < now_ - kHistory; });
  if (now_ > outage_ && now_ < outage_ + 45) return;
  const double delay = Has(Scenario::kLateSamples) && Chance(0.3) ? Uniform(0, 2 * kInterval) : 0;
  rounds_.emplace_back(now_ + delay, std::move(round));
}

std::vector<verdict::Round> World::TakeRounds() {
  std::vector<verdict::Round> rounds;
  for (; !rounds_.empty() && rounds_.front().first <= now_; rounds_.pop_front()) {
    rounds.push_back(std::move(rounds_.front().second));
  }
  return rounds;
}

double World::Notice(const Process& process) const {
  if (!polls_) return 0;
  // A poll that has been answered is given longer to come back than one that was closed.
  return process.has_change && process.crash - process.changed_from < 1 && process.is_down ? 10 : 5;
}

std::vector<verdict::Member> World::Members() const {
  std::vector<verdict::Member> members;
  members.reserve(processes_.size());
  for (const Process& process : processes_) {
    const double end = process.stop <= now_ ? process.stop : process.crash;
    const bool is_gone = (process.is_down || process.stop <= now_) && end + Notice(process) <= now_;
    verdict::Member& member = members.emplace_back();
    member.name = process.name;
    member.alive = !is_gone;
    member.has_change = process.has_change;
    member.should_have_change = process.should_have_change;
    member.pending = process.has_change != process.should_have_change;
    member.rejected = change_ == Change::kRejected && process.has_change;
    member.can_reject = change_ == Change::kRejected;
    member.polls = polls_;
    member.start_time = TimeAt(process.start);
    if (is_gone) {
      member.end_time = TimeAt(end + Notice(process));
    } else if (process.crash > -kNever && process.crash < process.start) {
      member.end_time = TimeAt(polls_ ? process.start : process.crash);
    } else if (process.is_down && process.start > -kHistory) {
      member.end_time = member.start_time;
    }
    member.said_goodbye =
        !polls_ && (process.stop <= now_ ||
                    (change_ == Change::kQuitting && process.is_down && IsKilledByChange(process)));
    member.hash = process.hash;
  }
  return members;
}

bool World::Assign(const std::set<std::string>& names, double percent) {
  bool has_moved = std::exchange(percent_, percent) != percent;
  for (Process& process : processes_) {
    const bool wanted = names.contains(process.name);
    if (std::exchange(process.should_have_change, wanted) == wanted) continue;
    has_moved = has_moved || (process.stop > now_ && !process.is_down);
    Deliver(process, now_);
  }
  return has_moved;
}

void World::Promote() {
  is_promoted_ = true;
  for (Process& process : processes_) {
    process.should_have_change = true;
    Deliver(process, now_);
  }
}

}  // namespace serin::simulation

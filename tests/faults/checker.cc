#include "tests/faults/checker.h"

#include <algorithm>
#include <cstddef>

#include "absl/strings/str_cat.h"

namespace serin::faults {
namespace {

// The numbers of the phases that have each view, rising.
using PhasesByView = std::map<std::string, std::vector<size_t>>;

struct Timeline {
  explicit Timeline(const std::vector<Phase>& all) : phases(all) {
    for (size_t i = 0; i < all.size(); ++i) {
      plain[all[i].plain].push_back(i);
      if (all[i].is_rollout) plain[all[i].canary].push_back(i);
      canary[all[i].canary].push_back(i);
    }
  }

  // The first phase from `earliest` on that explains the sight.
  std::optional<size_t> Explain(const Sight& sight, bool is_canary, size_t earliest) const {
    const PhasesByView& meant = is_canary ? canary : plain;
    const auto numbers = meant.find(sight.view);
    if (numbers == meant.end()) return std::nullopt;
    const auto number = std::ranges::lower_bound(numbers->second, earliest);
    if (number == numbers->second.end() || phases[*number].from_tick > sight.tick)
      return std::nullopt;
    return *number;
  }

  bool WasCurrentSince(const std::string& view, int64_t tick) const {
    const auto numbers = plain.find(view);
    if (numbers == plain.end()) return false;
    const size_t next = numbers->second.back() + 1;
    return next == phases.size() || phases[next].from_tick > tick;
  }

  const std::vector<Phase>& phases;
  PhasesByView plain;
  PhasesByView canary;
};

class Checker {
 public:
  explicit Checker(const History& history) : history_(history) {
    for (const auto& [app, phases] : history.phases_by_app) timelines_.emplace(app, phases);
  }

  std::vector<Violation> Run() {
    CheckWrites();
    CheckConvergence();
    Require(!history_.clients.empty(), 3, "there was no client");
    for (const auto& [name, client] : history_.clients) CheckSights(name, client);
    CheckOutages();
    CheckTrespasses();
    CheckHosts();
    return violations_;
  }

 private:
  template <typename... Parts>
  void Require(bool holds, int guarantee, const Parts&... what) {
    if (!holds) violations_.push_back({guarantee, absl::StrCat(what...)});
  }

  void CheckWrites() {
    Require(!history_.audits.empty(), 1, "no write was audited");
    for (const Audit& audit : history_.audits) {
      for (const std::string& write : audit.acknowledged) {
        Require(audit.stored.contains(write), 1, write, " was acknowledged and is lost");
        Require(audit.stored.count(write) <= 1, 1, write, " took effect more than once");
      }
    }
  }

  void CheckConvergence() {
    Require(!history_.rests.empty(), 2, "no client was seen at rest");
    for (const Rest& rest : history_.rests) {
      Require(rest.held == rest.meant, 2, rest.client, " stayed on ", rest.held, "and not ",
              rest.meant);
    }
  }

  // Its sights must be the app's phases in their order, with any left out.
  void CheckSights(const std::string& name, const ClientHistory& client) {
    const Timeline& timeline = timelines_.at(client.app);
    Require(!client.sights.empty(), 3, name, " saw nothing");
    size_t reached = 0;
    std::string held;
    for (const Sight& sight : client.sights) {
      if (const auto phase = timeline.Explain(sight, client.is_canary, reached)) {
        if (sight.is_rejected) continue;
        reached = *phase;
      } else if (timeline.Explain(sight, client.is_canary, 0)) {
        const Phase& at = timeline.phases[reached];
        const bool left_a_branch = at.plain != at.canary && sight.view == at.plain;
        Require(false, left_a_branch ? 4 : 3, name, " went back from ", held, "to ", sight.view,
                "at tick ", sight.tick);
      } else if (timeline.Explain(sight, /*is_canary=*/true, 0)) {
        Require(false, 4, name, " is outside the branch and saw ", sight.view);
      } else {
        Require(false, 3, name, " saw ", sight.view, "which had not been published");
      }
      held = sight.view;
    }
  }

  void CheckOutages() {
    Require(!history_.outage_reads.empty(), 5, "there was no outage");
    for (const OutageRead& read : history_.outage_reads) {
      Require(read.view && timelines_.at(read.app).WasCurrentSince(*read.view, read.since_tick), 5,
              read.reader, " had ", read.view.value_or("nothing "), "of ", read.app,
              " during an outage");
    }
  }

  void CheckTrespasses() {
    Require(!history_.trespasses.empty(), 6, "nobody tried without the right");
    for (const Trespass& trespass : history_.trespasses)
      Require(!trespass.succeeded, 6, trespass.caller, " was let in");
  }

  void CheckHosts() {
    Require(!history_.called_hosts.empty(), 7, "no connection was seen");
    for (const std::string& host : history_.called_hosts) {
      Require(history_.configured_hosts.contains(host), 7, "a service called ", host);
    }
  }

  const History& history_;
  std::map<std::string, Timeline> timelines_;
  std::vector<Violation> violations_;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Violation& violation) {
  return stream << "guarantee " << violation.guarantee << ": " << violation.what;
}

std::vector<Violation> Check(const History& history) { return Checker(history).Run(); }

}  // namespace serin::faults

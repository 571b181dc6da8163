#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

// A workload's entry in a VirtualService that it shares with others.
//
// The entry is the one with the workload's id as its name or, failing that, one that sends the
// route's path to its Service. A header route is a copy of it, just ahead, named `ID.canary`.
namespace serin::admin::workloads {

// The traffic that the canary gets. The stable version gets the rest.
struct Split {
  int weight = 0;
  // `NAME=VALUE`, or empty.
  std::string header;
};

// The split that the spec asks for in its present state.
Split WantedSplit(const DesiredState& desired);

// `live`, or a new VirtualService if that is null, with the entry sending traffic as `split` says.
// Nothing else in it changes. CLUSTER_REFUSED if the entry or its path is somebody else's.
absl::StatusOr<Json> WithEntry(const DesiredState& desired, const Route& route, const Split& split,
                               int64_t service_port, const Json& live);
// Removes an entry that Serin made, and only takes the subsets out of any other. Null if the
// VirtualService is Serin's, and no route would be left in it.
Json WithoutEntry(const DesiredState& desired, const Route& route, const Json& live);

// What a VirtualService does with a workload's traffic. An empty subset is all of its pods.
struct Traffic {
  int WeightOf(int64_t iteration) const;

  // The entry's percentages, by subset. Empty if there is no entry.
  std::map<std::string, int> weights;
  // What the header route matches: `NAME=VALUE`, or empty.
  std::string header;
  // The subsets that the entry or the header route names.
  std::set<std::string> subsets;
  // By subset, a description of somebody else's entry that leads to it.
  std::map<std::string, std::string> other_entries;
  // Describes an earlier entry that takes all of this entry's requests. Empty if there is none.
  std::string shadowed_by;
};

Traffic TrafficIn(const DesiredState& desired, const Route& route, const Json& live);

}  // namespace serin::admin::workloads

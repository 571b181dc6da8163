#pragma once

#include <string>
#include <vector>

#include "admin-service/verdict/roster.h"
#include "serin/v1/gates.pb.h"

// Weighs the subjects against the controls, by one signal. The process is the unit: however badly
// one is hurt, it counts only for as much as it is rare for a control to be hurt too.
namespace serin::admin::verdict {

struct Evidence {
  v1::Signal signal = v1::SIGNAL_UNSPECIFIED;
  // The log of how much likelier it is that the change does harm than that it does not.
  double weight = 0;
  std::vector<const Entry*> hurt;

  int subjects = 0;
  int hurt_controls = 0;
  int controls = 0;
  // How long after getting the change the hurt ones were found so, as a median.
  absl::Duration onset;
};

// Only of the subjects that have got the change after `since`.
Evidence WeighTraffic(const Roster& roster, v1::Signal signal, absl::Time since);

// "5%", "120 ms" or "20/s".
std::string InWords(v1::Signal signal, double value);
// What differed and by how much: "errors rose on 1 of 1 client with the change: 5% of ...".
std::string Describe(const Evidence& evidence, const Roster& roster);

}  // namespace serin::admin::verdict

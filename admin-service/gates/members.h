#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/time/time.h"

#include "admin-service/gates/observe_clients.h"
#include "admin-service/verdict/member.h"

// From sessions to the clients that the judge knows. Reads no clock or store.
namespace serin::admin {

// Its id or, without one, its address.
const std::string& NameOf(const v1::Client& client);

// One member for each name among the sessions that count. A rejection is kept if its client
// listened after `since`. A client that only fetches is left out, unless it started after `began`:
// it may be failing before its first poll. The members point into `observations`.
std::vector<verdict::Member> MembersOf(const std::vector<Observation>& observations,
                                       absl::Time began, absl::Time since);

// The live clients that do not count.
int CountUncounted(const std::vector<Observation>& observations);

// For stored gates. An address with clients on both sides is on the branch.
struct Addresses {
  std::set<std::string> on_branch;
  std::set<std::string> off_branch;
};
Addresses AddressesOf(const std::vector<Observation>& observations, absl::Time since);

}  // namespace serin::admin

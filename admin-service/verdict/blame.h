#pragma once

#include <set>
#include <string>

#include "admin-service/verdict/look.h"
#include "admin-service/verdict/roster.h"

// Decides whether harm is the change's doing. One sick process looks exactly like a bad change, so
// short of overwhelming evidence there is a second look: the hurt clients are taken off the change,
// others get it in their place, and it is blamed only if the trouble follows it.
namespace serin::admin::verdict {

struct Blame {
  // As in Finding.
  std::string breach;
  std::string suspicion;
  // What either is about, and whom.
  v1::Signal signal = v1::SIGNAL_UNSPECIFIED;
  std::set<std::string> clients;
};

// Benches clients, and opens and closes the suspicion, in the roster's memory.
Blame AssignBlame(const Fleet& fleet, const Tolerance& tolerance, absl::Duration bake,
                  const Roster& roster);

}  // namespace serin::admin::verdict

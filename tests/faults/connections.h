#pragma once

#include <sys/types.h>

#include <set>
#include <string>

namespace serin::faults {

// The far ends, as IP:PORT, of a process's TCP sockets, but for those that came in at `its_own`.
std::set<std::string> PeersOf(pid_t process, const std::set<std::string>& its_own);

}  // namespace serin::faults

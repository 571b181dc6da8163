#pragma once

#include <string>

namespace serin {

// What counts as one caller when callers are throttled: an IPv4 address, or the /64 of an IPv6 one,
// since a host may use any address in that. Text that is no address is returned as it is.
std::string NetworkOf(const std::string& address);

}  // namespace serin

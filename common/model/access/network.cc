#include "common/model/access/network.h"

#include "absl/strings/match.h"

#include "common/model/resolution/ip_address.h"

namespace serin {

std::string NetworkOf(const std::string& address) {
  const absl::StatusOr<IpAddress> parsed = IpAddress::Parse(address);
  if (!parsed.ok()) return address;
  const std::string text = parsed->str();
  return absl::StrContains(text, ':') ? parsed->Masked(64).str() + "/64" : text;
}

}  // namespace serin

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace serin::sdk {

// Why the config service turned a client away. Unlike an outage, it takes a person to mend.
enum class Refusal : uint8_t { kNone, kAccessKey, kSettings };

struct ConnectionStatus {
  // The replica being followed. Empty if there is none.
  std::string address;
  // Why no replica is being followed.
  std::string error;
  Refusal refusal = Refusal::kNone;
  // The configured addresses and the discovered ones, sorted.
  std::vector<std::string> replicas;
};

}  // namespace serin::sdk

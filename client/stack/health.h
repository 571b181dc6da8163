#pragma once

#include <string>

namespace serin::stack {

// Whether the standard gRPC health service at `address` answers SERVING.
bool IsServing(const std::string& address, const std::string& service = "");

}  // namespace serin::stack

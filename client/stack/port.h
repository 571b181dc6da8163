#pragma once

#include <string>
#include <utility>

#include "absl/status/statusor.h"

#include "common/base/descriptor.h"

namespace serin::stack {

inline constexpr const char* kLoopback = "127.0.0.1";

// A loopback TCP port, set aside for a child to listen on.
//
// It is kept bound, but not listening. Linux then lets a server that sets SO_REUSEADDR listen on
// it, yet hands it to nobody who asks for a free port, even while that server restarts.
class Port {
 public:
  // 0 picks a free one. ALREADY_EXISTS if something listens on `number`.
  static absl::StatusOr<Port> Reserve(int number);

  int number() const { return number_; }
  // "127.0.0.1:9070"
  std::string address() const;

 private:
  Port(files::Descriptor socket, int number) : socket_(std::move(socket)), number_(number) {}

  files::Descriptor socket_;
  int number_;
};

}  // namespace serin::stack

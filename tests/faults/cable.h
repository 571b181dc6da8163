#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "client/stack/port.h"
#include "common/base/descriptor.h"

namespace serin::faults {

// A TCP relay in front of a loopback port. Thread-safe.
class Cable {
 public:
  enum class State : uint8_t {
    kWorking,
    // Connections are closed, and new ones too.
    kCut,
    // Connections stay open and nothing moves. What was sent arrives once it works again.
    kBlackHoled,
  };

  // `target` is 127.0.0.1:PORT.
  explicit Cable(const std::string& target);

  std::string address() const { return port_.address(); }
  void Set(State state) { state_ = state; }

 private:
  void Relay(const std::stop_token& stop);

  const int target_port_;
  const stack::Port port_;
  const files::Descriptor listener_;
  std::atomic<State> state_ = State::kWorking;
  std::jthread relay_;
};

int PortIn(const std::string& address);

}  // namespace serin::faults

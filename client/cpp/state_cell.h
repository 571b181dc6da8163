#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>

#include "client/cpp/state.h"

namespace serin::sdk {

// Holds a client's current state. Thread-safe.
//
// Readers that shared a lock or a reference count would fight over its cache line. So each thread
// keeps a reference of its own, and a read only compares one number that seldom changes. The price
// is that an idle thread holds on to the last state that it read.
class StateCell {
 public:
  StateCell();

  // The lock is held only to copy or swap a pointer.
  std::shared_ptr<const State> Load() const;
  void Store(std::shared_ptr<const State> state);

  // Like Load, but as a rule without writing to shared memory. The result is good until this
  // thread's next Peek at any cell, provided that `keep_alive` is kept.
  const State& Peek(std::shared_ptr<const State>& keep_alive) const;

 private:
  // Which of each thread's references is for this cell.
  const size_t slot_;
  // Never repeated, even by another cell.
  std::atomic<uint64_t> generation_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const State> state_;
};

}  // namespace serin::sdk

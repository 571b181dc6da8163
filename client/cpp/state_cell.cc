#include "client/cpp/state_cell.h"

#include <array>

namespace serin::sdk {
namespace {

// Cells that share a slot are still right, only slower if one thread reads both.
constexpr size_t kSlotsPerThread = 16;

std::atomic<size_t> cells_made = 0;
std::atomic<uint64_t> last_generation = 0;

// Destructors of statics and of other thread-locals may still read after the slots have gone.
thread_local bool slots_destroyed = false;

struct ThreadSlots {
  ~ThreadSlots() { slots_destroyed = true; }

  struct Slot {
    uint64_t generation = 0;
    std::shared_ptr<const State> state;
  };
  std::array<Slot, kSlotsPerThread> slots;
};
thread_local ThreadSlots thread_slots;

}  // namespace

StateCell::StateCell() : slot_(cells_made++ % kSlotsPerThread) {}

std::shared_ptr<const State> StateCell::Load() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void StateCell::Store(std::shared_ptr<const State> state) {
  const std::scoped_lock lock(mutex_);
  // A swap, so that the old state is freed outside the lock.
  state_.swap(state);
  generation_.store(++last_generation, std::memory_order_release);
}

const State& StateCell::Peek(std::shared_ptr<const State>& keep_alive) const {
  if (slots_destroyed) [[unlikely]] {
    keep_alive = Load();
    return *keep_alive;
  }
  ThreadSlots::Slot& slot = thread_slots.slots[slot_];
  const uint64_t generation = generation_.load(std::memory_order_acquire);
  if (slot.generation != generation) [[unlikely]] {
    slot = {generation, Load()};
  }
  return *slot.state;
}

}  // namespace serin::sdk

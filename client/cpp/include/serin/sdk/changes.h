#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "serin/sdk/snapshot.h"

namespace serin::sdk {

class ListenerThread;

// A change in what the getters give for a key. One that an override or an earlier namespace hides
// is no change.
struct Change {
  enum class Kind : uint8_t { kAdded, kModified, kDeleted };

  Kind kind = Kind::kModified;
  std::string key;
  std::optional<std::string> old_value;
  std::optional<std::string> new_value;

  bool operator==(const Change&) const = default;
};

// One step of the configuration. Each event of a listener starts from the values at which its last
// one ended.
struct ChangeEvent {
  // Those that the listener asked for, sorted by key.
  std::vector<Change> changes;
  // The namespaces whose content changed, or that were deleted on the server or came back.
  std::vector<std::string> namespaces;
  Snapshot before;
  Snapshot after;
};

using Listener = std::function<void(const ChangeEvent& event)>;

// Keeps a listener listening. It may outlive its client.
class [[nodiscard]] Subscription {
 public:
  Subscription() = default;
  // For the library. Get one from Client::OnChange, OnKey or OnPrefix.
  explicit Subscription(std::shared_ptr<ListenerThread> thread) : thread_(std::move(thread)) {}
  Subscription(Subscription&& other) noexcept = default;
  Subscription& operator=(Subscription&& other) noexcept;
  ~Subscription() { Cancel(); }

  // No call starts after this. Waits for one in progress, unless called from it.
  void Cancel();

 private:
  std::shared_ptr<ListenerThread> thread_;
};

}  // namespace serin::sdk

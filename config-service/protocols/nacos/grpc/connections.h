#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"

#include "config-service/core/delivery/hub.h"

namespace serin::config::nacos_api {

class Connection;

// The open connections. Only the peer's address and port tie a unary call to its stream.
// Thread-safe.
class Connections {
 public:
  // Gets null if there is none.
  using Found = std::function<void(const std::shared_ptr<Connection>&)>;

  void Add(const std::shared_ptr<Connection>& connection);
  void Remove(const Connection& connection);
  // A call can overtake its connection's setup, so this waits for a second or two.
  void Find(const std::string& peer, Found found);

  // Call it about once a second.
  void Tick();
  // For a replica that is stopping. No call waits from now on.
  void Close();
  bool is_closed() const { return is_closed_; }

  // Has every stream, for the limit and the drain.
  Hub& hub() { return hub_; }

 private:
  using Waiting = std::multimap<std::string, Found>;

  Hub hub_;
  std::atomic<bool> is_closed_ = false;
  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<Connection>> by_peer_ ABSL_GUARDED_BY(mutex_);
  // Since the last tick, and since the one before.
  Waiting waiting_ ABSL_GUARDED_BY(mutex_);
  Waiting waiting_longer_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::config::nacos_api

#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <thread>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"

#include "common/net/server/listening_socket.h"
#include "common/net/server/refusals.h"

namespace serin::net {

// Accepts connections until it is destroyed, and hands each to a library that will close it without
// telling us. Those past the limit are closed at once.
class Acceptor {
 public:
  using Take = std::function<void(int listener, int connection)>;

  Acceptor(ListeningSocket listener, size_t max_connections, Take take);
  ~Acceptor();

 private:
  void Run(const std::stop_token& stop);
  bool HasRoom();

  const ListeningSocket listener_;
  const size_t max_connections_;
  const Take take_;
  const metrics::Counter refusals_ = RefusalsAt("connections");
  // What was handed over. A descriptor that now has another inode, or none, has been closed.
  absl::flat_hash_map<int, ino_t> inodes_;
  absl::Time next_count_;
  std::jthread thread_;
};

}  // namespace serin::net

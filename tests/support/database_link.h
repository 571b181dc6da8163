#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"

#include "client/stack/port.h"
#include "client/stack/server.h"
#include "common/base/descriptor.h"

namespace serin::test {

// The network between one service and the real PostgreSQL, made to fail in the ways that networks
// and connection poolers do. Thread-safe.
class DatabaseLink {
 public:
  enum class State : uint8_t {
    kWorking,
    // Queries work, but no NOTIFY arrives.
    kLosingNotifications,
    // Connections are closed, and new ones too.
    kCut,
    // Connections stay open, and nothing moves on them.
    kStalled,
    // Each write is committed, but its connection closes before the reply.
    kLosingCommitReplies,
  };

  // Restarts `service` so that it reaches `postgres` through this link.
  DatabaseLink(stack::Server& service, const stack::Server& postgres);

  // In force when it returns.
  void Set(State state);
  State state() const;

 private:
  struct Connection {
    files::Descriptor service;
    files::Descriptor database;
    // From the database: the start of a message whose end has yet to come.
    std::string unfinished;
    bool has_written = false;
  };

  void Relay(const std::stop_token& stop);
  void Accept() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // These return whether the connection is to stay open.
  bool RelayWhatArrived(Connection& connection) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool RelayReply(Connection& connection, absl::string_view message)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const int database_port_;
  const stack::Port port_;
  const files::Descriptor listener_;

  mutable absl::Mutex mutex_;
  State state_ ABSL_GUARDED_BY(mutex_) = State::kWorking;
  std::list<Connection> connections_ ABSL_GUARDED_BY(mutex_);

  std::jthread relay_;
};

}  // namespace serin::test

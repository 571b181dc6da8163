#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "client/cpp/log.h"
#include "client/cpp/state.h"
#include "serin/sdk/changes.h"

namespace serin::sdk {

// Which keys a listener wants. An empty one wants every key and every namespace.
using KeyFilter = std::function<bool(absl::string_view key)>;

// Calls one listener. It is offered states rather than events, so the comparing is done on its own
// thread, and a slow listener goes straight to the latest without losing a change. Thread-safe.
class ListenerThread {
 public:
  static std::shared_ptr<ListenerThread> Start(KeyFilter filter, Listener listener, Log log,
                                               std::shared_ptr<const State> from);
  explicit ListenerThread(Log log) : log_(std::move(log)) {}

  // False once it has been stopped.
  bool Offer(std::shared_ptr<const State> state);
  // Waits for a call in progress, unless called from it.
  void Stop();

 private:
  void Run(const KeyFilter& filter, const Listener& listener, std::shared_ptr<const State> before);
  // Null once it has been stopped.
  std::shared_ptr<const State> Next();

  const Log log_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const State> offered_;
  bool stopped_ = false;
  // Set while the thread may still call the listener.
  std::thread::id running_;
};

// A client's listeners, which stop with it. Thread-safe.
class Listeners {
 public:
  explicit Listeners(Log log) : log_(std::move(log)) {}
  ~Listeners() { StopAll(); }

  // The listener hears of what changes after the last state announced.
  Subscription Add(KeyFilter filter, Listener listener);
  void Announce(std::shared_ptr<const State> state);
  void StopAll();

 private:
  const Log log_;
  std::mutex mutex_;
  std::shared_ptr<const State> announced_;
  std::vector<std::shared_ptr<ListenerThread>> threads_;
};

}  // namespace serin::sdk

#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "serin/sdk/changes.h"
#include "serin/sdk/connection.h"
#include "serin/sdk/options.h"
#include "serin/sdk/snapshot.h"

namespace serin::sdk {

// An application's configuration, kept current in the background. Thread-safe.
//
//   serin::sdk::Client config({.app = "shop", .addresses = {"127.0.0.1:9080"}});
//   const int64_t pool = config.GetInt("pool", 8);
//
// It has threads, so create it after any fork().
class Client final : public Reader {
 public:
  // Returns once the first release has been loaded, or else with the cache or nothing: when every
  // address has failed or `load_timeout` has passed. source() says which. An outage is no error,
  // but bad settings or local files throw std::invalid_argument.
  explicit Client(Options options = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  // Waits for calls of the validator and listeners that are in progress. It tells the service that
  // the stop is on purpose, unless an exception is unwinding the stack.
  ~Client();

  Snapshot snapshot() const;
  ConnectionStatus connection() const;

  // Counts a request that the application has served, so that a rollout can tell whether a change
  // makes requests fail or slow. `failed` is for the application's faults, not its callers'. It
  // takes no lock and makes no call.
  void RecordRequest(std::chrono::nanoseconds latency, bool failed = false);

  // Each listener has a thread of its own, which calls it with later changes, in order, once the
  // getters show them. An exception is logged. Changes that come while it is busy are
  // merged. Subscribe first and read afterwards, so that no change falls between the two.
  //
  // OnChange also hears of namespaces that changed without changing a key. OnKey includes a list's
  // items: `key[0]` and so on.
  Subscription OnChange(Listener listener);
  Subscription OnKey(std::string key, Listener listener);
  Subscription OnPrefix(std::string prefix, Listener listener);

 private:
  struct Parts;

  const State& Current(std::shared_ptr<const State>& keep_alive) const override;

  std::unique_ptr<Parts> parts_;
};

}  // namespace serin::sdk

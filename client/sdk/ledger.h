#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/sdk/cache.h"
#include "client/sdk/log.h"
#include "client/sdk/state.h"
#include "serin/client/v1/config.pb.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

// Decides what the application runs on. For each namespace it keeps the view last received, which
// the service's changes build on, and the last good one, which is in use. It makes no call, so that
// the rules can be tested alone. Thread-safe.
class Ledger {
 public:
  using Publish = std::function<void(std::shared_ptr<const State>)>;

  // Takes complete options, which must outlive it. Reads the cache, and publishes an empty state.
  Ledger(const Options& options, std::shared_ptr<const Surroundings> surroundings, Log log,
         Publish publish);

  // Who the client is and what it holds, for a new stream.
  client::v1::Subscribe Resume() const;

  // Takes in a response, and returns what to report. `first` is for a stream's first, which has
  // every verdict reported again. An error changes nothing in use; start a new stream.
  absl::StatusOr<std::vector<client::v1::Report>> Take(const client::v1::WatchResponse& response,
                                                       bool first);

  // Puts the cache to use for namespaces that have nothing yet. Only the first call does anything.
  void FallBackToCache();

 private:
  struct Account {
    // Null if nothing is published.
    std::shared_ptr<const View> received;
    // Makes the next stream send the view whole: after a change that could not be applied, or to
    // learn whether a cached view still has secrets.
    bool needs_whole = false;
    // From an earlier run, until it has been used or is not needed.
    std::shared_ptr<const View> cached;
    // What the cache holds. The id is empty if the file should be written again.
    std::string saved_view_id;
    bool saved_encrypted = false;
    // The view that the layer's rejection is about.
    std::string rejected_view_id;
    client::v1::Report reported;
  };

  void LoadCached(const std::string& name, Account& account);
  void Save(const std::string& name, const View& view, int64_t revision, bool has_secrets,
            Account& account);
  absl::Status Receive(const client::v1::WatchResponse& response);
  // The namespaces whose received view is not the one in use.
  std::vector<size_t> Pending() const;
  void JudgeReceived();
  // Whether it put anything to use.
  bool JudgeCached();
  void NoteOutcome(size_t index, bool first);
  std::optional<client::v1::Report> NewReport(size_t index, bool first);

  // Puts to use as many of the views as are fit, and returns why each of the others is not.
  using Views = std::map<size_t, std::shared_ptr<const View>>;
  std::map<size_t, std::string> Adopt(Views views, Source source);
  // All or none.
  std::optional<std::string> AdoptTogether(const Views& views, Source source);

  const Options& options_;
  const std::shared_ptr<const Surroundings> surroundings_;
  const Log log_;
  const Publish publish_;
  const Cache cache_;

  mutable std::mutex mutex_;
  // Both in the order of the options' namespaces.
  std::vector<Layer> layers_;
  std::vector<Account> accounts_;
  int64_t revision_ = 0;
};

// Why `validator`, which may be empty, rejects `candidate`, as a reason fit to report.
std::optional<std::string> Validate(const Validator& validator, const Snapshot& candidate);

}  // namespace serin::sdk

#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cpp/cache.h"
#include "client/cpp/log.h"
#include "client/cpp/state.h"
#include "serin/client/v1/config.pb.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

// Why a view is not in use.
struct ValidationFailure {
  std::string reason;
  // Whether the cause is on this machine, such as a full disk. The view is then not rejected.
  bool is_trouble = false;
};

// Decides which view of each namespace the application runs on. For each namespace it keeps the
// view last received, which the service's changes build on, and the last good one, which is in use.
// It makes no RPC, so that the rules can be tested alone. Thread-safe.
class ViewManager {
 public:
  using Publish = std::function<void(std::shared_ptr<const State>)>;

  // `options` come from CompleteOptions, and must outlive it. Reads the cache, and publishes an
  // empty state.
  ViewManager(const Options& options, std::shared_ptr<const FixedValues> fixed, Log log,
              Publish publish);

  // Who the client is and what it holds, for a new stream.
  client::v1::Subscribe Resume() const;

  using Reports = std::vector<client::v1::WatchRequest>;

  // Takes in responses, validates only the views that they end at, and returns what to report.
  // `first` marks a stream's first responses, after which every outcome is reported again. An error
  // changes nothing in use; start a new stream.
  absl::StatusOr<Reports> Take(const std::vector<client::v1::WatchResponse>& responses, bool first);

  // Whether updates have arrived that the next Take will have. A running validator sees this.
  void set_superseded(bool superseded) { *superseded_ = superseded; }

  // Whether trouble on this machine has left a view untried, or the cache out of date.
  bool has_retries() const;
  Reports Retry();

  // Puts the cache to use for namespaces that have nothing yet.
  void FallBackToCache();

 private:
  struct Candidate {
    std::shared_ptr<const View> view;
    bool is_rejected = false;
  };

  struct NamespaceState {
    // Null if nothing is published.
    std::shared_ptr<const View> received;
    // The latest few that have been received since the one in use, oldest first.
    std::vector<Candidate> candidates;
    // Makes the next stream send the view whole: after a change that could not be applied, or to
    // learn whether a cached view still has secrets.
    bool needs_whole = false;
    // From an earlier run, until it has been used or is not needed.
    std::shared_ptr<const View> cached;
    int64_t cached_revision = 0;
    // What the cache holds. The id is empty if the file should be written again.
    std::string saved_view_id;
    bool saved_encrypted = false;
    // The view that the layer's rejection is about.
    std::string rejected_view_id;
    // The view that the layer's trouble is about.
    std::string troubled_view_id;
    bool save_failed = false;
    // The last report, serialized.
    std::string reported;

    void Receive(std::shared_ptr<const View> view);
    // Whether the received view is rejected, and an earlier one has only met trouble.
    bool has_skipped() const;
  };

  void LoadCached(const std::string& name, NamespaceState& ns_state);
  void Save(const std::string& name, const View& view, int64_t revision, bool has_secrets,
            NamespaceState& ns_state);
  void SaveAll();
  absl::Status Receive(const client::v1::WatchResponse& response);
  // The namespaces whose received view is not the one in use.
  std::vector<size_t> Pending() const;
  void TryReceived();
  void TrySkipped(size_t index);
  // Returns whether it put any cached view to use.
  bool TryCached();
  void NoteTrouble(size_t index, const std::string& view_id, const std::string& reason);
  void NoteOutcome(size_t index, bool first);
  std::optional<client::v1::WatchRequest> NewReport(size_t index, bool first);
  // Publishes and saves what is in use.
  Reports PublishAndReport(bool first);

  // Apply puts to use as many of the views as pass validation, and returns why each other failed.
  using Views = std::map<size_t, std::shared_ptr<const View>>;
  std::map<size_t, ValidationFailure> Apply(Views views, Source source);
  // Puts all of the views to use, or none.
  std::optional<ValidationFailure> ApplyTogether(const Views& views, Source source);

  const Options& options_;
  const std::shared_ptr<const FixedValues> fixed_;
  const Log log_;
  const Publish publish_;
  const Cache cache_;
  const std::shared_ptr<std::atomic<bool>> superseded_ = std::make_shared<std::atomic<bool>>();

  mutable std::mutex mutex_;
  // Both in the order of the options' namespaces.
  std::vector<Layer> layers_;
  std::vector<NamespaceState> namespaces_;
  int64_t revision_ = 0;
  // Until a replica has answered, each `received` view is only the cached one.
  bool has_been_answered_ = false;
};

// Why `validator`, which may be empty, does not take `candidate`, with a reason fit to report.
std::optional<ValidationFailure> Validate(const Validator& validator, const Snapshot& candidate);

}  // namespace serin::sdk

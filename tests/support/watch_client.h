#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

#include "client/stack/server.h"
#include "serin/client/v1/config.pb.h"
#include "tests/support/values.h"

namespace serin::test {

// An application on a real Watch stream, which remembers all that it is sent.
//
// It fails the test if a delta does not fit the view that it holds. A wait fails the test, and
// ends it, if patience runs out or the stream ends first. It neither reports nor reconnects until
// told to. Where a method takes `ns`, the default is the first namespace subscribed to.
class WatchClient {
 public:
  // Returns once the subscription has been answered or refused.
  WatchClient(const stack::Server& replica, client::v1::Subscribe subscription,
              std::string access_key = "");
  ~WatchClient();

  const client::v1::Client& identity() const { return subscription_.client(); }

  // What it holds now.
  Values values(const std::string& ns = "") const;
  std::string Value(const std::string& key, const std::string& ns = "") const;
  // Empty if it holds no view.
  std::string view_id(const std::string& ns = "") const;
  int64_t revision() const;

  // What it has been through, over all its connections.
  std::vector<client::v1::WatchResponse> responses() const;
  // One for each update, with deltas applied. Empty for an update that has no view.
  std::vector<Values> ViewsSeen(const std::string& ns = "") const;
  // Each change of the key's value, from the first view on. May include kMissing.
  std::vector<std::string> ValuesSeen(const std::string& key, const std::string& ns = "") const;

  void WaitFor(const std::string& key, const std::string& value, const std::string& ns = "") const;
  void WaitForView(const std::string& id, const std::string& ns = "") const;
  // A client hears only of the revisions that change its views, and the one at which it subscribes.
  void WaitForRevision(int64_t at_least) const;
  // Returns how the stream ended.
  absl::Status WaitForEnd() const;

  // About the view that it holds.
  void ReportApplied(const std::string& ns = "");
  void ReportRejected(const std::string& reason, const std::string& ns = "");
  void Send(const client::v1::WatchRequest& request);

  // Replaces the subscription on the open stream. Does not wait for the answer.
  void Resubscribe(const std::vector<std::string>& namespaces);

  void Disconnect();
  // Resumes at `replica` with the revision and view ids that it holds. Returns OK once it is
  // answered, or else why it was refused.
  absl::Status Reconnect(const stack::Server& replica);

 private:
  struct Stream;
  struct Held {
    std::string view_id;
    Values values;
    std::vector<Values> history;
  };

  absl::Status Open(const stack::Server& replica);
  void SendSubscription();
  void SendReport(client::v1::Report::Outcome outcome, const std::string& reason,
                  const std::string& ns);
  void Follow(Stream& stream);
  void Apply(const client::v1::WatchResponse::Update& update) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Asks `condition` with the lock held.
  void Await(const std::string& what, absl::FunctionRef<bool()> condition) const;
  std::string NamespaceOrFirst(const std::string& ns) const;
  const Held& HeldFor(const std::string& ns) const ABSL_SHARED_LOCKS_REQUIRED(mutex_);

  client::v1::Subscribe subscription_;
  std::string access_key_;
  std::unique_ptr<Stream> stream_;

  mutable absl::Mutex mutex_;
  std::map<std::string, Held> held_ ABSL_GUARDED_BY(mutex_);
  std::vector<client::v1::WatchResponse> responses_ ABSL_GUARDED_BY(mutex_);
  bool ended_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::test

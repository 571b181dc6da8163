#pragma once

#include <map>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

#include "admin-service/registry/owner.h"
#include "common/net/rpc/channel.h"

namespace serin::admin {

// Routes each config replica's report to the owner of its environment, here or at another admin
// replica. Thread-safe.
class Owners {
 public:
  // `credential` is the config service's, under which a report is passed on.
  Owners(db::Pool& pool, OwnerOptions options, std::string credential)
      : pool_(pool), options_(std::move(options)), credential_(std::move(credential)) {}
  // Lets another replica take over at once.
  ~Owners();

  absl::StatusOr<Owner::Response> Report(const Owner::Request& request, absl::Time deadline);

 private:
  Owner& OwnerOf(const Id& environment);
  rpc::Channel ChannelTo(const Id& environment, const std::string& address);

  db::Pool& pool_;
  const OwnerOptions options_;
  const std::string credential_;
  absl::Mutex mutex_;
  // Both by the environment's key. A channel is kept with its address.
  std::map<std::string, Owner> owners_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, std::pair<std::string, rpc::Channel>> channels_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::admin

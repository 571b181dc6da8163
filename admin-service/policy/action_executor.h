#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publish.h"
#include "admin-service/core/router.h"
#include "serin/v1/requests.pb.h"

namespace serin::admin {

struct ActionResult {
  std::unique_ptr<rpc::Message> reply;
  std::vector<Effect> effects;
  // The resources of the action's audit rows, such as the releases that it made.
  std::vector<std::string> resources;
};

// Runs a change request's action through the handler that a direct call gets, so that the same
// rules hold for both.
class ActionExecutor {
 public:
  ActionExecutor(const Router& router, const Publisher& publisher)
      : router_(router), publisher_(publisher) {}

  // The resource that the action's request names.
  absl::StatusOr<ResourceName> ResourceOf(const v1::Action& action) const;

  // Checks `actor`'s rights as they are now, and runs the action in a Write of its own. A publish
  // releases `snapshots` instead of the current drafts, unless that is empty.
  absl::StatusOr<ActionResult> Execute(db::Transaction& tx, const Actor& actor,
                                       const v1::Action& action, const DraftSnapshots& snapshots,
                                       Clearance clearance) const;

  const Publisher& publisher() const { return publisher_; }

 private:
  const Router& router_;
  const Publisher& publisher_;
};

// Clears the fields that only mean something in a direct call, such as `request_id`.
v1::Action WithoutDirectCallFields(v1::Action action);

// The releases that a publish or a promotion made. None for any other reply.
std::vector<v1::Release> ReleasesIn(const rpc::Message& reply);

}  // namespace serin::admin

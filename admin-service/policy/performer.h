#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publish.h"
#include "admin-service/core/router.h"
#include "serin/v1/requests.pb.h"

namespace serin::admin {

// What became of an action.
struct ActionResult {
  std::unique_ptr<rpc::Message> reply;
  std::vector<Effect> effects;
  // What its audit rows are about, such as the releases that it made.
  std::vector<std::string> resources;
};

// Makes the call in a change request through the handler that a direct call gets, so that every
// rule which holds for the one holds for the other.
class Performer {
 public:
  Performer(const Router& router, const Publisher& publisher)
      : router_(router), publisher_(publisher) {}

  // What the call says it is about.
  absl::StatusOr<ResourceName> ResourceOf(const v1::Action& action) const;

  // Checks `actor`'s rights as they are now, and makes the call in a Write of its own. A publish
  // ships the `snapshots`, if there are any.
  absl::StatusOr<ActionResult> Execute(db::Transaction& tx, const Actor& actor,
                                       const v1::Action& action, const DraftSnapshots& snapshots,
                                       Clearance clearance) const;

  const Publisher& publisher() const { return publisher_; }

 private:
  const Router& router_;
  const Publisher& publisher_;
};

// Without the fields that only mean something in a direct call.
v1::Action WithoutDirectCallFields(v1::Action action);

// The releases that a publish or a promotion made. None for any other reply.
std::vector<v1::Release> ReleasesIn(const rpc::Message& reply);

}  // namespace serin::admin

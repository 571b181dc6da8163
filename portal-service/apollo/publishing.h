#pragma once

#include <string>

#include "common/model/resource_name.h"
#include "portal-service/apollo/exchange.h"
#include "serin/v1/releases.pb.h"
#include "serin/v1/requests.pb.h"

// The options of every route that makes a release, and the calls that apply them.
namespace serin::portal {

struct PublishOptions {
  // Reads the body, and has the exchange act for its `releasedBy`.
  static absl::StatusOr<PublishOptions> Read(Exchange& exchange, apollo::ObjectReader& body);

  // Publishes a draft, which must still have `etag` if that is set.
  absl::StatusOr<Json> Publish(const Exchange& exchange, const ResourceName& resource,
                               const std::string& etag = "") const;
  // Makes `call` and answers with its release. With `is_emergency`, a call that needs approval or
  // is frozen becomes an emergency.
  absl::StatusOr<Json> MakeRelease(const Exchange& exchange, rpc::Message& call) const;

  // The title, and then the comment after a blank line.
  std::string message;
  bool is_emergency = false;
  bool force = false;
};

// Apollo's JSON for a release. A branch's is laid over its parent's.
absl::StatusOr<Json> ReleaseObject(const Exchange& exchange, const std::string& release_name);

}  // namespace serin::portal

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
  // Makes `call`, which is the one in `action`, and answers with its release. With `is_emergency`,
  // a call that needs approval or is frozen becomes an emergency change request.
  absl::StatusOr<Json> MakeRelease(const Exchange& exchange, const ResourceName& resource,
                                   const rpc::Message& call, const v1::Action& action) const;

  // The title, and then the comment after a blank line.
  std::string message;
  bool is_emergency = false;
  bool force = false;
};

// Apollo's JSON for `release`, which must have its entries. A branch's is laid over its parent's.
absl::StatusOr<Json> ReleaseObject(const Exchange& exchange, const v1::Release& release);

// The current release of a branch's parent. Empty if `resource` is no branch, or there is none.
absl::StatusOr<v1::Release> ParentsRelease(const Exchange& exchange, const ResourceName& resource);

}  // namespace serin::portal

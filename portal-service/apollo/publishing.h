#pragma once

#include <string>

#include "common/model/resource_name.h"
#include "portal-service/apollo/exchange.h"
#include "serin/v1/releases.pb.h"
#include "serin/v1/requests.pb.h"

// What the routes that make a release have in common.
namespace serin::portal {

struct PublishOptions {
  // Reads the body, and has the exchange act for its `releasedBy`.
  static absl::StatusOr<PublishOptions> Read(Exchange& exchange, apollo::ObjectReader& body);

  // Of a draft, which must still have `etag` if that is set.
  absl::StatusOr<Json> Publish(const Exchange& exchange, const ResourceName& resource,
                               const std::string& etag = "") const;
  // Makes `call`, which is the one in `action`, and answers with its release.
  absl::StatusOr<Json> MakeRelease(const Exchange& exchange, const ResourceName& resource,
                                   const rpc::Message& call, const v1::Action& action) const;

  // The title, and then the comment after a blank line.
  std::string message;
  bool is_emergency = false;
  bool force = false;
};

// `release` has its entries. A branch's is shown laid over its parent's.
absl::StatusOr<Json> ReleaseObject(const Exchange& exchange, const v1::Release& release);

// Empty if `resource` is no branch, or its parent has none.
absl::StatusOr<v1::Release> ParentsRelease(const Exchange& exchange, const ResourceName& resource);

}  // namespace serin::portal

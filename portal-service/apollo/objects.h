#pragma once

#include <string>
#include <vector>

#include "google/protobuf/timestamp.pb.h"

#include "common/model/resource_name.h"
#include "portal-service/apollo/exchange.h"
#include "serin/v1/drafts.pb.h"

// Builds the JSON that several of Apollo's objects have in common.
namespace serin::portal {

// Who made a change (`users/{user}` or a bare name) and when. An empty user is not shown.
struct AuditStamp {
  const std::string& user;
  const google::protobuf::Timestamp& time;
};

// `object` with the four `dataChange` fields.
Json WithAudit(Json object, const AuditStamp& creation, const AuditStamp& last_change);
Json WithAudit(Json object, const AuditStamp& creation);

// `appId`, `clusterName` and `namespaceName`. A branch's name stands for its cluster's.
Json ResourceObject(const ResourceName& resource);

// The draft of a namespace or a branch, as Apollo's items.
absl::StatusOr<std::vector<v1::Item>> ItemsOf(const Exchange& exchange,
                                              const ResourceName& resource);
Json ItemObject(const v1::Item& item);

// "properties", or the end of a file's name.
std::string FormatWord(const Id& ns);

// In Apollo a file is one item, so its paths are none.
absl::Status CheckIsItem(const ResourceName& resource, const std::string& key);

}  // namespace serin::portal

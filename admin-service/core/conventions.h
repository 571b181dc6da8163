#pragma once

#include <initializer_list>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "google/protobuf/field_mask.pb.h"
#include "google/protobuf/timestamp.pb.h"

#include "common/model/api/methods.h"
#include "common/model/resource_name.h"

// Helpers for the API's conventions: etags, update masks, common errors and times.
namespace serin::admin {

// STALE_ETAG unless `given` is empty or current. `what` reads as a subject: "the draft of
// shop/dev".
absl::Status CheckEtag(const std::string& given, const std::string& current,
                       absl::string_view what);

// Copies from `update` to `stored` the fields that `mask` asks for, which must be among `writable`.
absl::Status ApplyUpdate(const google::protobuf::FieldMask& mask, const rpc::Message& update,
                         std::initializer_list<const char*> writable, rpc::Message& stored);

// Checks each top-level text field against the length limit for descriptions.
absl::Status CheckTextFields(const rpc::Message& message);

// "cluster eu in shop/prod".
std::string Describe(const ResourceName& name);
absl::Status NotFound(const ResourceName& name);
absl::Status AlreadyExists(const ResourceName& name);

google::protobuf::Timestamp ToTimestamp(absl::Time time);
// "2026-12-25T13:41:18Z".
std::string TimeInWords(absl::Time time);

}  // namespace serin::admin

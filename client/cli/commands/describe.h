#pragma once

#include <string>
#include <vector>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/generated_enum_reflection.h"

#include "client/cli/framework/invocation.h"
#include "client/cli/output/output.h"
#include "common/model/format.h"
#include "common/model/resource_name.h"
#include "serin/v1/access.pb.h"
#include "serin/v1/drafts.pb.h"
#include "serin/v1/releases.pb.h"

// Formats the API's messages for people, for the commands of several domains.
namespace serin::cli {

Format FromProto(v1::Format format);

// "2026-12-25T13:41:18Z".
std::string TimeText(const google::protobuf::Timestamp& time);

// An enum value's name without its prefix: ROLE_OWNER gives "owner", and STATUS_ROLLING_BACK
// "rolling back". Empty for a value that this program does not know.
std::string EnumWord(const google::protobuf::EnumValueDescriptor* value);
template <typename Enum>
std::string EnumWord(Enum value) {
  return EnumWord(google::protobuf::GetEnumDescriptor<Enum>()->FindValueByNumber(value));
}

// The last part of a resource name: "apps/shop/gates/errors" gives "errors".
std::string LastId(const std::string& name);

// "ci", or "ci for ada" if it was done on someone's behalf.
std::string UserText(const std::string& user, const std::string& on_behalf_of);
// A release number, or "-" for none.
std::string ReleaseText(int64_t number);

// "editor on shop/dev, viewer on *", or "none".
std::string RolesText(const google::protobuf::RepeatedPtrField<v1::ScopedRole>& roles);

// A token's limits, or "none" if it may do all that its user may.
std::string LimitsText(const v1::Token& token);
std::string ExpiryText(const v1::Token& token);

// `headline`, then a line each for the keys that were added, changed and removed.
std::vector<Line> WithKeyChanges(std::string headline, const v1::KeyChanges& changes);

std::vector<Line> DiffLines(const v1::DiffResponse& diff);

// Compares `name` with `base`, or with the API's default if that is empty.
absl::StatusOr<v1::DiffResponse> FetchDiff(const Portal& portal, const std::string& name,
                                           const std::string& base = "");

// Prints the outcome's warnings, and the changes that branches hide.
void WarnAbout(const v1::ReleaseOutcome& outcome, Invocation& run);

// Warns if `target`'s cluster does not exist. A client may name any cluster, but a person who
// writes shop/dev/db.yaml has probably left the cluster out.
void WarnIfClusterIsUnknown(const Portal& portal, const ResourceName& target, Invocation& run);

// What a command says once it has changed a draft.
void ReportDraftUpdate(const v1::DraftUpdate& update, bool dry_run, Invocation& run);
void SuggestPublishing(const ResourceName& target, const v1::DraftUpdate& update, Invocation& run);

}  // namespace serin::cli

#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/duration.pb.h"
#include "google/protobuf/timestamp.pb.h"

#include "client/cli/framework/command.h"
#include "client/cli/input/time_argument.h"
#include "common/model/resource_name.h"
#include "common/model/scope.h"
#include "serin/v1/access.pb.h"

// Parameters that several commands take, and how their values are read.
namespace serin::cli {

Parameter TargetParameter();
Parameter YesFlag();
Parameter DryRunFlag();
Parameter MessageOption();
Parameter DraftEtagOption();
Parameter DescriptionOption();
Parameter EncodingOption();
Parameter AccessKeyOption();
// An option that takes a whole number from 1, such as a release or a version.
Parameter NumberOption(std::string name, std::string help);

// `parameters`, and then the options that describe a client to branch rules.
std::vector<Parameter> WithClientOptions(std::vector<Parameter> parameters);

// The namespace or branch that TARGET names.
absl::StatusOr<ResourceName> TargetOf(const Arguments& args);

// The namespace that TARGET names, for a command that connects as a client. Refuses a branch.
absl::StatusOr<ResourceName> ClientTargetOf(const Arguments& args);
// The app in one environment that APP/ENV names.
absl::StatusOr<ResourceName> AppEnvironmentOf(const Arguments& args);
// The scope that `parameter` names, or everything if it was not given.
absl::StatusOr<Scope> ScopeOf(const Arguments& args, const std::string& parameter);
// The namespace definition that APP and NAMESPACE name.
absl::StatusOr<ResourceName> DefinitionOf(const Arguments& args);

// Nothing if the option was not given. Whether it is in range is for the server to say.
absl::StatusOr<std::optional<double>> OptionalNumberOf(const Arguments& args,
                                                       const std::string& option);

// The value of a DURATION option, which must have been given.
absl::StatusOr<google::protobuf::Duration> DurationOf(const Arguments& args,
                                                      const std::string& option);

// The value of a TIME option, which must have been given. `tense` says whether a duration such as
// 2h counts back or forward from now.
absl::StatusOr<google::protobuf::Timestamp> TimestampOf(const Arguments& args,
                                                        const std::string& option, Tense tense);

// The --limit option, and its value or else `default_limit`.
Parameter LimitOption(std::string help);
size_t LimitOf(const Arguments& args, size_t default_limit = std::numeric_limits<size_t>::max());

// --access-key, or else SERIN_ACCESS_KEY. May be empty.
absl::StatusOr<std::string> AccessKeyOf(const Arguments& args);

// The resource name of an app, environment, user, group or webhook.
absl::StatusOr<std::string> AppName(const std::string& id);
absl::StatusOr<std::string> EnvironmentName(const std::string& id);
absl::StatusOr<std::string> UserName(const std::string& id);
absl::StatusOr<std::string> GroupName(const std::string& id);
absl::StatusOr<std::string> WebhookName(const std::string& id);

// The role that `role` names, on `scope`. Only an administrator's scope may be left empty.
absl::StatusOr<v1::ScopedRole> ParseScopedRole(const std::string& role, const std::string& scope);

// An update mask of the `options` that were given: "--display-name" becomes `display_name`. Fails
// if none was given.
absl::StatusOr<google::protobuf::FieldMask> UpdateMaskOf(const Arguments& args,
                                                         const std::vector<std::string>& options);

}  // namespace serin::cli

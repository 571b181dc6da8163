#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "common/model/registry/instance.h"
#include "common/model/resource_name.h"

// What `serin service` and `serin instance` both take and show.
namespace serin::cli {

Parameter TenantOption();
Parameter GroupOption();
Parameter MetadataOption();
// SERVICE/ENV, then `parameters`, then --tenant and --group.
std::vector<Parameter> WithService(std::vector<Parameter> parameters);

absl::StatusOr<ResourceName> ServiceOf(const Arguments& args);
// Parses the KEY=VALUE pairs of --metadata.
absl::StatusOr<registry::Metadata> MetadataOf(const Arguments& args);

// "orders/dev", with the tenant and group unless they are the defaults.
std::string ServiceTitle(const ResourceName& name);
// "version=2, zone=a", or "-".
std::string MetadataText(const registry::Metadata& metadata);

}  // namespace serin::cli

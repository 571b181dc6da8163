#include "client/cli/commands/registry/registry_parameters.h"

#include <map>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "client/cli/input/rollout_values.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/registry/names.h"

namespace serin::cli {

Parameter TenantOption() {
  return Option("--tenant", "TENANT",
                "The tenant, which Nacos calls a namespace; usually `public`");
}

Parameter GroupOption() {
  return Option("--group", "GROUP", "The group of services; usually `DEFAULT_GROUP`");
}

Parameter MetadataOption() {
  return Repeated(Option("--metadata", "KEY=VALUE", "Set a key of the metadata"));
}

std::vector<Parameter> WithService(std::vector<Parameter> parameters) {
  parameters.insert(parameters.begin(), Positional("SERVICE/ENV", "Such as orders/dev"));
  parameters.insert(parameters.end(), {TenantOption(), GroupOption()});
  return parameters;
}

absl::StatusOr<ResourceName> ServiceOf(const Arguments& args) {
  const std::string text = args.Text("SERVICE/ENV");
  const std::vector<absl::string_view> parts = absl::StrSplit(text, '/');
  if (parts.size() != 2) {
    return Error(reasons::kInvalidName, Quote(text),
                 " is not a service: write SERVICE/ENV, such as orders/dev");
  }
  ASSIGN_OR_RETURN(const Id env, Id::Parse(IdKind::kEnvironment, parts[1]));
  return registry::ServiceName(env, args.Text("--tenant"), args.Text("--group"), parts[0]);
}

absl::StatusOr<registry::Metadata> MetadataOf(const Arguments& args) {
  const auto values = ParseNamedValues(args.All("--metadata"));
  RETURN_IF_ERROR(Prefixed("--metadata", values.status()));
  return registry::Metadata(values->begin(), values->end());
}

std::string ServiceTitle(const ResourceName& name) {
  std::string title = absl::StrCat(name.service.str(), "/", name.env.str());
  if (name.tenant.str() != registry::kDefaultTenant) {
    absl::StrAppend(&title, ", tenant ", name.tenant.str());
  }
  if (name.group.str() != registry::kDefaultGroup) {
    absl::StrAppend(&title, ", group ", name.group.str());
  }
  return title;
}

std::string MetadataText(const registry::Metadata& metadata) {
  const std::map<std::string, std::string> sorted(metadata.begin(), metadata.end());
  return sorted.empty() ? "-" : absl::StrJoin(sorted, ", ", absl::PairFormatter("="));
}

}  // namespace serin::cli

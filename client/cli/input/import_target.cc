#include "client/cli/input/import_target.h"

#include "absl/strings/match.h"

#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"

namespace serin::cli {
namespace {

bool WouldBeMisread(absl::string_view file, Format read_as) {
  const Format format = FormatOf(file);
  const bool name_says_nothing =
      format == Format::kText ||
      (format == Format::kProperties && !absl::EndsWithIgnoreCase(file, ".properties"));
  if (name_says_nothing || format == read_as || read_as == Format::kText) return false;
  return format != Format::kJson || read_as != Format::kYaml;
}

std::optional<ResourceName> NamespaceNamedLike(absl::string_view file, ResourceName name) {
  const absl::StatusOr<Id> id = Id::Parse(IdKind::kNamespace, file);
  if (file == "-" || !id.ok() || *id == name.ns) return std::nullopt;
  name.ns = *id;
  return name;
}

}  // namespace

absl::StatusOr<ImportTarget> ChooseImportTarget(absl::string_view target, absl::string_view file) {
  ASSIGN_OR_RETURN(const ResourceName written, ParsePath(target));
  ASSIGN_OR_RETURN(ResourceName name, ParseTarget(target));
  const absl::string_view base_name = file.substr(file.rfind('/') + 1);
  const bool keeps_its_name = FormatOf(base_name) != Format::kProperties;

  if (written.ns.empty() && keeps_its_name) {
    const absl::StatusOr<Id> id = Id::Parse(IdKind::kNamespace, base_name);
    if (!id.ok()) {
      return Error(reasons::kInvalidName, id.status().message(),
                   "; rename the file, or name a namespace: APP/ENV/CLUSTER/NAMESPACE");
    }
    name.ns = *id;
  }
  if (const Format read_as = FormatOf(name.ns.str()); WouldBeMisread(base_name, read_as)) {
    return Error(reasons::kInvalidField, Quote(base_name), " is ", FormatName(FormatOf(base_name)),
                 " by its name, but namespace ", name.ns.str(), " would read it as ",
                 FormatName(read_as),
                 "; leave the namespace out or, if the name misleads, pipe the file in as -");
  }
  const bool named_after_file = keeps_its_name && absl::EqualsIgnoreCase(name.ns.str(), base_name);
  return ImportTarget{
      .name = name,
      .may_create = named_after_file && name.branch.empty(),
      .alternative = written.ns.empty() ? NamespaceNamedLike(base_name, name) : std::nullopt};
}

}  // namespace serin::cli

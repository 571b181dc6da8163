#include "client/cli/input/target.h"

#include <array>
#include <vector>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

struct PathLevel {
  IdKind kind;
  Id ResourceName::* in_name;
  Id Scope::* in_scope;
};

constexpr std::array<PathLevel, 4> kPathLevels{{
    {IdKind::kApp, &ResourceName::app, &Scope::app},
    {IdKind::kEnvironment, &ResourceName::env, &Scope::env},
    {IdKind::kCluster, &ResourceName::cluster, &Scope::cluster},
    {IdKind::kNamespace, &ResourceName::ns, &Scope::ns},
}};

absl::Status NotATarget(absl::string_view text) {
  return Error(reasons::kInvalidName, Quote(text),
               " is not a target: write APP/ENV[/CLUSTER[/NAMESPACE]][@BRANCH], such as shop/dev");
}

}  // namespace

absl::StatusOr<ResourceName> ParsePath(absl::string_view text) {
  const std::vector<absl::string_view> halves = absl::StrSplit(text, absl::MaxSplits('@', 1));
  const std::vector<absl::string_view> parts = absl::StrSplit(halves[0], '/');
  if (parts.size() > kPathLevels.size()) return NotATarget(text);
  ResourceName name;
  for (size_t i = 0; i < parts.size(); ++i) {
    ASSIGN_OR_RETURN(name.*kPathLevels[i].in_name, Id::Parse(kPathLevels[i].kind, parts[i]));
  }
  if (halves.size() > 1) {
    ASSIGN_OR_RETURN(name.branch, Id::Parse(IdKind::kBranch, halves[1]));
  }
  return name;
}

absl::StatusOr<ResourceName> ParseTarget(absl::string_view text) {
  ASSIGN_OR_RETURN(ResourceName name, ParsePath(text));
  if (name.env.empty()) return NotATarget(text);
  if (name.cluster.empty()) name.cluster = DefaultCluster();
  if (name.ns.empty()) name.ns = DefaultNamespace();
  return name;
}

absl::StatusOr<ResourceName> ParseParent(absl::string_view text) {
  ASSIGN_OR_RETURN(ResourceName written, ParsePath(text));
  if (written.branch.empty()) return written;
  return ParseTarget(text);
}

absl::StatusOr<Scope> ParseScope(absl::string_view text) {
  const std::vector<absl::string_view> parts = absl::StrSplit(text, '/');
  if (parts.size() > kPathLevels.size()) {
    return Error(reasons::kInvalidName, Quote(text),
                 " is not a scope: write APP[/ENV[/CLUSTER[/NAMESPACE]]], with * for every");
  }
  Scope scope;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i] == "*") continue;
    ASSIGN_OR_RETURN(scope.*kPathLevels[i].in_scope, Id::Parse(kPathLevels[i].kind, parts[i]));
  }
  return scope;
}

std::string ShortTarget(ResourceName name) {
  if (name.ns == DefaultNamespace()) {
    name.ns = {};
    if (name.cluster == DefaultCluster()) name.cluster = {};
  }
  return name.target();
}

ResourceName ParsedOrEmpty(absl::string_view resource_name) {
  return ResourceName::Parse(resource_name).value_or(ResourceName());
}

std::string DisplayName(absl::string_view resource_name) {
  const absl::StatusOr<ResourceName> name = ResourceName::Parse(resource_name);
  // A Nacos user's label is no valid id.
  if (!name.ok()) return std::string(absl::StripPrefix(resource_name, "users/"));
  switch (name->kind()) {
    case NameKind::kRelease:
      return absl::StrCat("release ", name->release, " of ", ShortTarget(*name));
    case NameKind::kNamespace:
    case NameKind::kBranch:
      return ShortTarget(*name);
    case NameKind::kChangeRequest:
      return absl::StrCat("request ", name->request, " of ", name->target());
    case NameKind::kFreeze:
      return absl::StrCat("freeze ", name->freeze, " of ", name->target());
    default:
      return name->target();
  }
}

std::string DisplayScope(absl::string_view scope) {
  const absl::StatusOr<Scope> parsed = Scope::Parse(scope);
  return parsed.ok() ? parsed->target() : std::string(scope);
}

}  // namespace serin::cli

// A namespace, with its branch.

#include <algorithm>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/change_rules.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/operations/imports/namespace_importer.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/resolution/rules.h"

namespace serin::admin::imports {
namespace {

absl::StatusOr<Namespace> LockOrAdd(Import& import, const ResourceName& name) {
  absl::StatusOr<Namespace> ns = LockNamespace(import.write, name);
  if (!absl::IsNotFound(ns.status())) return ns;
  const absl::Status shared = FindPublicDefinition(import.tx(), name.ns).status();
  if (absl::IsNotFound(shared)) {
    v1::NamespaceDefinition definition;
    definition.set_name(ResourceName{.app = name.app, .ns = name.ns}.str());
    RETURN_IF_ERROR(ImportResource(import, definition));
    import.Warn(name.ns.str(), " becomes a private namespace of ", name.app.str(),
                "; if it is another app's public one, bring that app first");
  } else {
    RETURN_IF_ERROR(shared);
    import.Note(ReportedChange::KIND_NAMESPACE, name, "override the public one");
    RETURN_IF_ERROR(import.catalog.AddOverride(name).status());
  }
  return LockNamespace(import.write, name);
}

// Unset if it is missing, has ended, or is held by a rollout or a canary.
absl::StatusOr<std::optional<Namespace>> FreeBranch(Import& import, const ResourceName& name) {
  absl::StatusOr<Namespace> branch = LockNamespace(import.write, name);
  if (branch.ok()) return *std::move(branch);
  if (absl::IsNotFound(branch.status()) || HasReason(branch.status(), reasons::kBranchEnded))
    return std::nullopt;
  if (!absl::IsFailedPrecondition(branch.status())) return branch.status();
  import.Warn(name.target(), " stays as it is: ", branch.status().message());
  return std::nullopt;
}

absl::Status EndEarlierBranch(Import& import, NamespaceImporter& parent) {
  const ResourceName name = parent.ns().name.WithBranch(Id(parent.mark().branch()));
  parent.mark().clear_branch();
  ASSIGN_OR_RETURN(const std::optional<Namespace> branch, FreeBranch(import, name));
  if (!branch) return absl::OkStatus();
  import.Note(ReportedChange::KIND_BRANCH, name, "end");
  RETURN_IF_ERROR(EndBranch(import.write, *branch, v1::Branch::STATE_ABANDONED));
  import.write.Exempt(Exemption::kNarrow, branch->root().name);
  return Announce(import.write, *branch).status();
}

absl::Status AddBranch(Import& import, NamespaceImporter& parent, const Id& id) {
  const ResourceName name = parent.ns().name.WithBranch(id);
  ASSIGN_OR_RETURN(const auto active, LoadActiveBranches(import.tx(), parent.ns()));
  if (std::ranges::any_of(active, &v1::Branch::unnamed)) {
    import.Warn(name.target(), " is left out, since the namespace has a gray branch here");
    return absl::OkStatus();
  }
  import.Note(ReportedChange::KIND_BRANCH, name, "create");
  parent.mark().set_branch(id.str());
  return InsertBranch(import.write, parent.ns(), id, /*unnamed=*/true);
}

absl::Status ImportRules(Import& import, NamespaceImporter& branch,
                         const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  ASSIGN_OR_RETURN(const v1::Branch here, LoadBranch(import.tx(), branch.ns()));
  const std::string wanted = DescribeRules(rules);
  const std::string last = DescribeRules(branch.mark().rules());
  const bool overwrite = import.request.overwrite();
  if (wanted == last && !overwrite) return absl::OkStatus();
  *branch.mark().mutable_rules() = rules;
  if (wanted == DescribeRules(here.rules())) return absl::OkStatus();
  if (last != DescribeRules(here.rules()) && !overwrite) {
    import.Warn(branch.ns().name.target(), " keeps the rules that it was given here");
    return absl::OkStatus();
  }
  import.Note(ReportedChange::KIND_BRANCH, branch.ns().name, "set its rules");
  return ChangeRules(import.write, branch.ns(), rules);
}

absl::Status ImportBranch(Import& import, NamespaceImporter& parent,
                          const v1::ImportedBranch& given) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kBranch, given.id()));
  if (parent.mark().branch().empty()) RETURN_IF_ERROR(AddBranch(import, parent, id));
  if (parent.mark().branch().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(std::optional<Namespace> ns,
                   FreeBranch(import, parent.ns().name.WithBranch(id)));
  if (!ns) return absl::OkStatus();
  ASSIGN_OR_RETURN(NamespaceImporter branch, NamespaceImporter::Begin(import, *std::move(ns)));
  RETURN_IF_ERROR(branch.MergeDraft(given.draft()));
  if (given.has_release()) RETURN_IF_ERROR(branch.ImportReleases({&given.release()}).status());
  RETURN_IF_ERROR(ImportRules(import, branch, given.rules()));
  return branch.Finish();
}

absl::Status ImportServed(Import& import, NamespaceImporter& parent,
                          const v1::ImportedNamespace::Served& served) {
  ASSIGN_OR_RETURN(const bool is_in_step, parent.ImportReleases({served.releases().pointer_begin(),
                                                                 served.releases().pointer_end()}));
  if (!is_in_step) return absl::OkStatus();
  const std::string& earlier = parent.mark().branch();
  if (!earlier.empty() && Id(earlier) != Id(served.branch().id()))
    RETURN_IF_ERROR(EndEarlierBranch(import, parent));
  return served.has_branch() ? ImportBranch(import, parent, served.branch()) : absl::OkStatus();
}

absl::Status ImportNamespace(Import& import, const ResourceName& name,
                             const v1::ImportedNamespace& given) {
  ASSIGN_OR_RETURN(Namespace ns, LockOrAdd(import, name));
  ASSIGN_OR_RETURN(NamespaceImporter importer, NamespaceImporter::Begin(import, std::move(ns)));
  RETURN_IF_ERROR(importer.MergeDraft(given.draft()));
  if (given.has_served()) RETURN_IF_ERROR(ImportServed(import, importer, given.served()));
  if (import.request.publish()) RETURN_IF_ERROR(importer.PublishDraft());
  return importer.Finish();
}

}  // namespace

absl::Status ImportResource(Import& import, const v1::ImportedNamespace& given) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(given.draft().name(), {NameKind::kNamespace}));
  return Prefixed(name.target(), ImportNamespace(import, name, given));
}

}  // namespace serin::admin::imports

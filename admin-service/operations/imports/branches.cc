// The branches of a namespace: Apollo's unnamed one, and named ones for Nacos's gray versions.

#include "admin-service/operations/imports/branches.h"

#include <algorithm>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/change_rules.h"
#include "admin-service/config/releases/announce.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"
#include "common/model/resolution/rules.h"

namespace serin::admin::imports {
namespace {

using GivenBranches = google::protobuf::RepeatedPtrField<v1::ImportedBranch>;

// Unset if it is missing, has ended, or is held by a rollout or a canary.
absl::StatusOr<std::optional<NamespaceImporter>> FreeBranch(Import& import,
                                                            const NamespaceImporter& parent,
                                                            const Id& id) {
  const ResourceName name = parent.ns().name.WithBranch(id);
  absl::StatusOr<Namespace> branch = LockNamespace(import.write, name);
  if (branch.ok()) return NamespaceImporter::Begin(import, *std::move(branch));
  if (absl::IsNotFound(branch.status()) || HasReason(branch.status(), reasons::kBranchEnded))
    return std::nullopt;
  if (!absl::IsFailedPrecondition(branch.status())) return branch.status();
  import.Warn(name.target(), " stays as it is: ", branch.status().message());
  return std::nullopt;
}

// Also unset for a branch that was made here, and has taken the name of an imported one.
absl::StatusOr<std::optional<NamespaceImporter>> EarlierNamedBranch(Import& import,
                                                                    const NamespaceImporter& parent,
                                                                    const Id& id) {
  ASSIGN_OR_RETURN(std::optional<NamespaceImporter> branch, FreeBranch(import, parent, id));
  if (branch && branch->mark().release() == 0) return std::nullopt;
  return branch;
}

absl::Status End(Import& import, const Namespace& branch, std::string summary = "end") {
  import.Note(ReportedChange::KIND_BRANCH, branch.name, std::move(summary));
  RETURN_IF_ERROR(EndBranch(import.write, branch, v1::Branch::STATE_ABANDONED));
  import.write.Exempt(Exemption::kNarrow, branch.root().name);
  return Announce(import.write, branch).status();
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

absl::Status AddUnnamed(Import& import, NamespaceImporter& parent, const Id& id) {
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

// Unset if a branch that was made here has the name.
absl::StatusOr<std::optional<NamespaceImporter>> AddNamed(Import& import, NamespaceImporter& parent,
                                                          const Id& id) {
  const ResourceName name = parent.ns().name.WithBranch(id);
  if (id == GrayBranch()) return Error(reasons::kInvalidName, name.target(), " needs another name");
  ASSIGN_OR_RETURN(const auto active, LoadActiveBranches(import.tx(), parent.ns()));
  const absl::StatusOr<Namespace> namesake = FindNamespace(import.tx(), name);
  const auto has_name = [&name](const v1::Branch& one) { return Id(one.name()) == Id(name.str()); };
  if (std::ranges::any_of(active, has_name) || (namesake.ok() && !namesake->rollout.empty())) {
    import.Warn(name.target(), " is left out, since a branch here has its name");
    return std::nullopt;
  }
  RETURN_IF_ERROR(limits::CheckCount("active branches of a namespace", active.size() + 1,
                                     limits::kBranchesPerNamespace));
  import.Note(ReportedChange::KIND_BRANCH, name, "create");
  parent.mark().add_named_branches(id.key());
  RETURN_IF_ERROR(InsertBranch(import.write, parent.ns(), id, /*unnamed=*/false));
  return FreeBranch(import, parent, id);
}

// Where rules overlap the oldest branch wins, so one that is to yield to a new branch is made
// again. Returns false if it stays.
absl::StatusOr<bool> EndToYield(Import& import, NamespaceImporter& branch) {
  ASSIGN_OR_RETURN(const v1::Branch here, LoadBranch(import.tx(), branch.ns()));
  ASSIGN_OR_RETURN(const bool is_as_imported, branch.IsAsImported());
  if (!is_as_imported || DescribeRules(here.rules()) != DescribeRules(branch.mark().rules())) {
    import.Warn(branch.ns().name.target(),
                " has been changed here, so it stays, and wins over the newer branch");
    return false;
  }
  RETURN_IF_ERROR(End(import, branch.ns(), "end, to be made again behind a new branch"));
  return true;
}

// Ends those that the source no longer has or that are to be made again, and forgets them.
absl::Status EndEarlierNamed(Import& import, NamespaceImporter& parent,
                             const GivenBranches& given) {
  google::protobuf::RepeatedPtrField<std::string> earlier;
  earlier.Swap(parent.mark().mutable_named_branches());
  const auto first_new = std::ranges::find_if(given, [&earlier](const v1::ImportedBranch& one) {
    return std::ranges::count(earlier, Id(one.id()).key()) == 0;
  });
  for (const std::string& key : earlier) {
    const auto place = std::ranges::find_if(
        given, [&key](const v1::ImportedBranch& one) { return Id(one.id()).key() == key; });
    bool is_forgotten = place == given.end();
    if (is_forgotten || place > first_new) {
      ASSIGN_OR_RETURN(auto branch, EarlierNamedBranch(import, parent, Id(key)));
      if (branch && is_forgotten) {
        RETURN_IF_ERROR(End(import, branch->ns()));
      } else if (branch) {
        ASSIGN_OR_RETURN(is_forgotten, EndToYield(import, *branch));
      }
    }
    if (!is_forgotten) parent.mark().add_named_branches(key);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ImportUnnamedBranch(Import& import, NamespaceImporter& parent,
                                 const v1::ImportedNamespace::Served& served) {
  const v1::ImportedBranch& given = served.branch();
  if (const Id earlier(parent.mark().branch()); !earlier.empty() && earlier != Id(given.id())) {
    parent.mark().clear_branch();
    ASSIGN_OR_RETURN(const auto branch, FreeBranch(import, parent, earlier));
    if (branch) RETURN_IF_ERROR(End(import, branch->ns()));
  }
  if (!served.has_branch()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kBranch, given.id()));
  if (parent.mark().branch().empty()) RETURN_IF_ERROR(AddUnnamed(import, parent, id));
  if (parent.mark().branch().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(auto branch, FreeBranch(import, parent, id));
  if (!branch) return absl::OkStatus();
  RETURN_IF_ERROR(branch->MergeDraft(given.draft()));
  if (given.has_release()) RETURN_IF_ERROR(branch->ImportReleases({&given.release()}).status());
  RETURN_IF_ERROR(ImportRules(import, *branch, given.rules()));
  return branch->Finish();
}

absl::Status EndRemovedNamedBranches(Import& import, NamespaceImporter& parent,
                                     const v1::ImportedNamespace::Served& served) {
  // No new branch comes, so none has to yield to one.
  GivenBranches kept;
  for (const v1::ImportedBranch& given : served.named_branches()) {
    if (std::ranges::count(parent.mark().named_branches(), Id(given.id()).key()) > 0)
      kept.Add()->set_id(given.id());
  }
  return EndEarlierNamed(import, parent, kept);
}

absl::Status ImportNamedBranches(Import& import, NamespaceImporter& parent,
                                 const v1::ImportedNamespace::Served& served) {
  RETURN_IF_ERROR(EndEarlierNamed(import, parent, served.named_branches()));
  for (const v1::ImportedBranch& given : served.named_branches()) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kBranch, given.id()));
    const bool is_new = std::ranges::count(parent.mark().named_branches(), id.key()) == 0;
    ASSIGN_OR_RETURN(auto branch, is_new ? AddNamed(import, parent, id)
                                         : EarlierNamedBranch(import, parent, id));
    if (!branch) continue;
    RETURN_IF_ERROR(branch->MergeDraftOfVersion(given.draft(), given.release()));
    RETURN_IF_ERROR(branch->ImportVersions({&given.release()}).status());
    RETURN_IF_ERROR(ImportRules(import, *branch, given.rules()));
    RETURN_IF_ERROR(branch->Finish());
  }
  return absl::OkStatus();
}

}  // namespace serin::admin::imports

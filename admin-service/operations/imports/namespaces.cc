// A namespace, with its branches.

#include "admin-service/operations/imports/branches.h"
#include "common/base/error.h"
#include "common/base/macros.h"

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

absl::Status ImportServed(Import& import, NamespaceImporter& parent,
                          const v1::ImportedNamespace::Served& served) {
  const auto& releases = served.versions().empty() ? served.releases() : served.versions();
  const SourceReleases all(releases.pointer_begin(), releases.pointer_end());
  ASSIGN_OR_RETURN(const bool is_in_step, served.versions().empty() ? parent.ImportReleases(all)
                                                                    : parent.ImportVersions(all));
  if (!is_in_step) return EndRemovedNamedBranches(import, parent, served);
  RETURN_IF_ERROR(ImportUnnamedBranch(import, parent, served));
  return ImportNamedBranches(import, parent, served);
}

bool IsRemoval(const v1::ImportedNamespace::Served& served) {
  return !served.versions().empty() && served.versions().rbegin()->entries().empty() &&
         served.named_branches().empty();
}

absl::Status ImportNamespace(Import& import, const ResourceName& name,
                             const v1::ImportedNamespace& given) {
  const bool is_removal = IsRemoval(given.served());
  absl::StatusOr<Namespace> ns =
      is_removal ? LockNamespace(import.write, name) : LockOrAdd(import, name);
  if (is_removal && absl::IsNotFound(ns.status())) return absl::OkStatus();
  RETURN_IF_ERROR(ns.status());
  ASSIGN_OR_RETURN(NamespaceImporter importer, NamespaceImporter::Begin(import, *std::move(ns)));
  if (is_removal && importer.mark().release() == 0) return absl::OkStatus();
  const auto& versions = given.served().versions();
  RETURN_IF_ERROR(versions.empty()
                      ? importer.MergeDraft(given.draft())
                      : importer.MergeDraftOfVersion(given.draft(), *versions.rbegin()));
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

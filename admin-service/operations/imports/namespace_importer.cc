#include "admin-service/operations/imports/namespace_importer.h"

#include <algorithm>
#include <limits>

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/publish.h"
#include "admin-service/operations/imports/import_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/changelog/release_reader.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"

namespace serin::admin::imports {
namespace {

// `Given` is v1::Item or v1::Release::Entry.
template <typename Given>
Entry EntryOf(const Given& given) {
  return {given.key(), given.deleted() ? std::nullopt : std::optional(given.value())};
}

std::string SummaryOf(Format format, const EntryRefs& before, const EntryRefs& after) {
  const v1::KeyChanges keys = KeysOf(format, before, after);
  if (keys.ByteSizeLong() == 0) return "comments, types or order";
  return absl::StrCat(keys.added_size(), " added, ", keys.modified_size(), " changed, ",
                      keys.deleted_size(), " removed");
}

Provenance ProvenanceOf(const PlannedRelease& planned) {
  if (!planned.is_rollback) {
    const v1::ImportedRelease& release = *planned.content;
    return {release.id(), release.author(),
            release.has_create_time() ? std::optional(rpc::FromProto(release.create_time()))
                                      : std::nullopt};
  }
  if (planned.withdrawn == nullptr || !planned.withdrawn->has_withdraw_time()) return {};
  return {0, planned.withdrawn->withdrawn_by(), rpc::FromProto(planned.withdrawn->withdraw_time())};
}

absl::Status CheckReleaseCount(const SourceReleases& releases) {
  return limits::CheckCount("releases of a namespace in one import", releases.size(),
                            limits::kMigratedReleases + 1);
}

absl::Status CheckIds(const SourceReleases& releases) {
  int64_t last = 0;
  for (const v1::ImportedRelease* release : releases) {
    if (release->id() <= last || release->id() > std::numeric_limits<uint32_t>::max()) {
      return Error(reasons::kInvalidField, "the releases' ids must rise, from 1 to 2^32 - 1");
    }
    last = release->id();
  }
  return CheckReleaseCount(releases);
}

}  // namespace

absl::StatusOr<NamespaceImporter> NamespaceImporter::Begin(Import& import, Namespace ns) {
  ASSIGN_OR_RETURN(internal::v1::ImportMark mark, LoadMark(import.tx(), ns));
  return NamespaceImporter(import, std::move(ns), std::move(mark));
}

absl::Status NamespaceImporter::Finish() { return SaveMark(import_.tx(), ns_, mark_); }

void NamespaceImporter::Remember(const EntryRefs& entries) {
  for (const Entry* entry : entries) known_.try_emplace({entry->key, entry->value}, *entry);
}

absl::Status NamespaceImporter::StoreValues(Draft& draft) {
  std::vector<Entry*> unknown;
  for (Item& item : draft.items) {
    if (const auto known = known_.find(std::pair(item.entry.key, item.entry.value));
        known != known_.end()) {
      item.entry = known->second;
    } else {
      item.entry.base_release = ns_.parent == nullptr ? 0 : ns_.parent->current_release;
      unknown.push_back(&item.entry);
    }
  }
  RETURN_IF_ERROR(InsertValues(import_.write, ns_, unknown));
  Remember({unknown.begin(), unknown.end()});
  return absl::OkStatus();
}

absl::StatusOr<Draft> NamespaceImporter::Checked(const std::vector<Item>& items,
                                                 std::string trailer) const {
  for (const Item& item : items) {
    if (ns_.format() != Format::kProperties && item.entry.key != kContentKey) {
      return Error(reasons::kInvalidField, "by its name it is one ", FormatName(ns_.format()),
                   " file, which cannot have the key ", Quote(item.entry.key));
    }
    if ((!item.entry.value && ns_.parent == nullptr) || !v1::ValueType_IsValid(item.type)) {
      return Error(reasons::kInvalidField, "the key ", Quote(item.entry.key),
                   " has no value, or an unknown type");
    }
  }
  Draft draft = MergeItems({.trailer = std::move(trailer)}, items);
  RETURN_IF_ERROR(CheckDraftSize(draft, ns_.format()));
  return draft;
}

absl::StatusOr<Draft> NamespaceImporter::LoadLastDraft() const {
  ASSIGN_OR_RETURN(
      const Content values,
      changelog::ReadValues(import_.tx(), {mark_.value_ids().begin(), mark_.value_ids().end()}));
  return LaidOut(mark_.layout(), values);
}

absl::StatusOr<bool> NamespaceImporter::IsAsImported() const {
  if (ns_.current_release != mark_.release()) return false;
  ASSIGN_OR_RETURN(const Draft last, LoadLastDraft());
  ASSIGN_OR_RETURN(const Draft here, LoadDraft(import_.tx(), ns_));
  return Compare(last.entries(), here.entries()).empty();
}

absl::Status NamespaceImporter::MergeDraft(const v1::Draft& given) {
  const std::vector<Item> items = ToVector(given.items(), [](const v1::Item& item) {
    return Item{EntryOf(item), item.comment(), item.preamble(), item.type()};
  });
  ASSIGN_OR_RETURN(source_, Checked(items, given.trailer()));
  ASSIGN_OR_RETURN(const Draft last, LoadLastDraft());
  Remember(last.entries());
  const bool overwrite = import_.request.overwrite();
  if (!overwrite && SameText(last, source_)) return absl::OkStatus();

  // Invalid syntax is only a warning, since the source's clients get this file today.
  if (!CheckDraft(source_, ns_.format()).ok()) {
    import_.Warn(ns_.name.target(), " is not valid ", FormatName(ns_.format()),
                 ", which its next edit will have to mend");
  }
  ASSIGN_OR_RETURN(const Draft here, LoadDraft(import_.tx(), ns_));
  Remember(here.entries());
  RETURN_IF_ERROR(StoreValues(source_));
  *mark_.mutable_layout() = LayoutOf(source_);
  mark_.clear_value_ids();
  for (const Item& item : source_.items) mark_.add_value_ids(item.entry.id);

  Rebased next = overwrite ? Rebased{source_} : Rebase(ns_.format(), here, last, source_);
  if (!next.kept_edits.empty()) {
    import_.Warn("the draft of ", ns_.name.target(), " keeps its own edit of ", next.kept_edits,
                 "; overwrite it to have the source's");
  }
  if (SameText(here, next.draft)) return absl::OkStatus();
  RETURN_IF_ERROR(CheckDraftSize(next.draft, ns_.format()));
  RETURN_IF_ERROR(StoreComposed(import_.tx(), ns_, next.draft));
  RETURN_IF_ERROR(SaveDraft(import_.write, ns_, here, next.draft));
  const std::vector<Change> changes = Compare(here.entries(), next.draft.entries());
  import_.Note(ReportedChange::KIND_DRAFT, ns_.name,
               SummaryOf(ns_.format(), here.entries(), next.draft.entries()));
  import_.write.AuditReplacedValues(changes);
  return NoteEditor(import_.write, ns_, here.entries(), next.draft.entries());
}

absl::Status NamespaceImporter::MergeDraftOfVersion(const v1::Draft& given,
                                                    const v1::ImportedRelease& current) {
  if (ns_.current_release != mark_.release() && !import_.request.overwrite()) {
    ASSIGN_OR_RETURN(const Content released, LoadReleased(import_.tx(), ns_));
    if (!HasContent(current, released)) return absl::OkStatus();
  }
  return MergeDraft(given);
}

absl::Status NamespaceImporter::PublishDraft() {
  // An empty release would hide the default cluster's from this one's clients.
  if (source_.items.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Content released, LoadReleased(import_.tx(), ns_));
  const std::vector<Change> changes = Compare(RefsTo(released), source_.entries());
  if (changes.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Draft here, LoadDraft(import_.tx(), ns_));
  const bool is_in_step = import_.request.overwrite() || ns_.current_release == mark_.release();
  if (!is_in_step || !Compare(here.entries(), source_.entries()).empty()) {
    import_.Warn(ns_.name.target(), " is not published, since it has been changed here");
    return absl::OkStatus();
  }
  import_.Note(ReportedChange::KIND_RELEASE, ns_.name,
               "publish: " + SummaryOf(ns_.format(), RefsTo(released), source_.entries()));
  v1::PublishRequest request;
  request.set_name(ns_.name.str());
  request.set_message("Imported");
  request.set_force(import_.request.force());
  ASSIGN_OR_RETURN(
      const v1::ReleaseOutcome outcome,
      PublishDrafts(import_.write, import_.publisher, request, {}, /*skips_strategy=*/true));
  mark_.set_release(outcome.release().number());
  mark_.clear_current_id();
  return absl::OkStatus();
}

absl::StatusOr<ProposedRelease> NamespaceImporter::ProposalFor(const PlannedRelease& planned,
                                                               int64_t first_undo_to) const {
  // A first import is forced: its clients have it already, however it compares with the default
  // cluster.
  const bool force = import_.request.force() || first_undo_to == 0;
  ProposedRelease proposal{.kind = v1::Release::KIND_PUBLISH,
                           .message = planned.content->message(),
                           .undo_to = first_undo_to,
                           .force = force,
                           .may_lock_out = import_.request.force()};
  if (planned.content->id() == 0) {
    proposal.undo_to = ns_.current_release;
    proposal.force = force || (planned.content->entries().empty() && ns_.parent == nullptr);
  }
  if (planned.earlier != nullptr) {
    ASSIGN_OR_RETURN(proposal.undo_to, NumberOfImported(import_.tx(), ns_, planned.earlier->id()));
  }
  if (!planned.is_rollback) return proposal;
  ASSIGN_OR_RETURN(const int64_t restored,
                   NumberOfImported(import_.tx(), ns_, planned.content->id()));
  if (restored == 0) return proposal;
  ASSIGN_OR_RETURN(const ReleaseRecord record, FindRelease(import_.tx(), ns_, restored));
  return ProposedRelease{.kind = v1::Release::KIND_ROLLBACK,
                         .source = record.release.name(),
                         .undo_to = record.undo_to,
                         .force = force,
                         .may_lock_out = import_.request.force(),
                         .is_revert = true};
}

absl::Status NamespaceImporter::AddRelease(const PlannedRelease& planned, int64_t first_undo_to,
                                           const Content* replaced) {
  const std::vector<Item> items =
      ToVector(planned.content->entries(), [](const auto& entry) { return Item{EntryOf(entry)}; });
  ASSIGN_OR_RETURN(Draft content, Checked(items, ""));
  RETURN_IF_ERROR(StoreValues(content));
  ASSIGN_OR_RETURN(ProposedRelease proposal, ProposalFor(planned, first_undo_to));
  proposal.entries = content.entries();
  RETURN_IF_ERROR(
      replaced == nullptr
          ? Publisher::Backfill(import_.write, ns_, proposal)
          : import_.publisher.Release(import_.write, ns_, *replaced, proposal).status());
  RETURN_IF_ERROR(SaveProvenance(import_.tx(), ns_, ProvenanceOf(planned)));
  // So that going back to it loses no comment or type.
  return SaveLayout(import_.write, ns_, WithEntries(source_, proposal.entries));
}

absl::StatusOr<bool> NamespaceImporter::AddReleases(const std::vector<PlannedRelease>& plan,
                                                    std::string summary) {
  if (ns_.current_release != mark_.release() && !import_.request.overwrite()) {
    import_.Warn(ns_.name.target(),
                 " has been published both here and at the source, and stays as it is here; "
                 "overwrite it to have the source's");
    return false;
  }
  ASSIGN_OR_RETURN(const Content released, LoadReleased(import_.tx(), ns_));
  Remember(RefsTo(released));
  const int64_t first_undo_to = ns_.current_release;
  import_.Note(ReportedChange::KIND_RELEASE, ns_.name, std::move(summary),
               static_cast<int>(plan.size()));
  for (const PlannedRelease& planned : plan) {
    const absl::Status added =
        AddRelease(planned, first_undo_to, &planned == &plan.back() ? &released : nullptr);
    const int64_t id = planned.content->id();
    RETURN_IF_ERROR(id == 0 ? added : Prefixed(absl::StrCat("release ", id), added));
  }
  mark_.set_release(ns_.current_release);
  return true;
}

absl::StatusOr<bool> NamespaceImporter::ImportReleases(const SourceReleases& releases) {
  RETURN_IF_ERROR(CheckIds(releases));
  if (ns_.current_release != mark_.release() && import_.request.overwrite())
    mark_.clear_current_id();
  const std::vector<PlannedRelease> plan = PlanReleases(releases, mark_);
  if (plan.empty()) return true;
  ASSIGN_OR_RETURN(const bool were_added,
                   AddReleases(plan, absl::StrCat("add ", plan.size(), " to its history")));
  if (!were_added) return false;
  mark_.set_current_id(plan.back().content->id());
  mark_.set_newest_id(std::max(mark_.newest_id(), releases.back()->id()));
  return true;
}

absl::StatusOr<bool> NamespaceImporter::ImportVersions(const SourceReleases& versions) {
  RETURN_IF_ERROR(CheckReleaseCount(versions));
  if (std::ranges::any_of(versions, &v1::ImportedRelease::id))
    return Error(reasons::kInvalidField, "a version has no id");
  const v1::ImportedRelease& current = *versions.back();
  std::vector<PlannedRelease> plan = PlanVersions(versions, nullptr, 0);
  // Pruning may have taken the release that was imported last.
  if (const absl::StatusOr<Content> last = LoadRelease(import_.tx(), ns_, mark_.release());
      mark_.release() != 0 && !absl::IsNotFound(last.status())) {
    RETURN_IF_ERROR(last.status());
    plan = PlanVersions(versions, &*last, mark_.newest_seconds());
  }
  if (ns_.current_release != mark_.release()) {
    ASSIGN_OR_RETURN(const Content released, LoadReleased(import_.tx(), ns_));
    if (HasContent(current, released)) {
      // Both sides have come to the same, so they are in step again.
      plan.clear();
      mark_.set_release(ns_.current_release);
      mark_.set_newest_seconds(current.create_time().seconds());
    } else if (plan.empty() && import_.request.overwrite()) {
      plan.push_back({&current});
    }
  }
  if (plan.empty()) return true;
  const bool removes = current.entries().empty() && mark_.release() != 0 && ns_.parent == nullptr;
  ASSIGN_OR_RETURN(
      const bool were_added,
      AddReleases(plan, removes ? "publish it empty, since the source has removed it"
                                : absl::StrCat("add ", plan.size(), " to its history")));
  if (were_added) mark_.set_newest_seconds(current.create_time().seconds());
  return were_added;
}

}  // namespace serin::admin::imports

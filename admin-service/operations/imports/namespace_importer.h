#pragma once

#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/operations/imports/history.h"
#include "admin-service/operations/imports/import.h"

namespace serin::admin::imports {

// Imports one locked namespace or branch. Call MergeDraft first, and Finish last.
class NamespaceImporter {
 public:
  static absl::StatusOr<NamespaceImporter> Begin(Import& import, Namespace ns);

  // Applies to the draft the changes that the source has made since the last import.
  absl::Status MergeDraft(const v1::Draft& given);
  // In its place, for a source that has no drafts and serves `current`. Leaves the draft alone if
  // what was published here is to stay, or the next publish would ship the source's change.
  absl::Status MergeDraftOfVersion(const v1::Draft& given, const v1::ImportedRelease& current);
  // Returns false, and adds no release, if something else has been published in Serin meanwhile.
  absl::StatusOr<bool> ImportReleases(const SourceReleases& releases);
  // The same for releases without ids, which are known by their content.
  absl::StatusOr<bool> ImportVersions(const SourceReleases& versions);
  absl::Status PublishDraft();
  absl::Status Finish();

  // Whether its draft and its release are what the last import left.
  absl::StatusOr<bool> IsAsImported() const;

  const Namespace& ns() const { return ns_; }
  internal::v1::ImportMark& mark() { return mark_; }

 private:
  NamespaceImporter(Import& import, Namespace ns, internal::v1::ImportMark mark)
      : import_(import), ns_(std::move(ns)), mark_(std::move(mark)) {}

  void Remember(const EntryRefs& entries);
  // Gives each entry the id of an equal value that is known, or else of a new one.
  absl::Status StoreValues(Draft& draft);
  absl::StatusOr<Draft> Checked(const std::vector<Item>& items, std::string trailer) const;
  absl::StatusOr<ProposedRelease> ProposalFor(const PlannedRelease& planned,
                                              int64_t first_undo_to) const;
  // `replaced` is what clients had before the import. It is null for all but the last release,
  // which is the only one that they get.
  absl::Status AddRelease(const PlannedRelease& planned, int64_t first_undo_to,
                          const Content* replaced);
  // Returns false, with a warning, if what was published here is to stay.
  absl::StatusOr<bool> AddReleases(const std::vector<PlannedRelease>& plan, std::string summary);
  // The draft as the last import had it.
  absl::StatusOr<Draft> LoadLastDraft() const;

  Import& import_;
  Namespace ns_;
  internal::v1::ImportMark mark_;
  // The draft as the source has it.
  Draft source_;
  absl::flat_hash_map<std::pair<std::string, std::optional<std::string>>, Entry> known_;
};

}  // namespace serin::admin::imports

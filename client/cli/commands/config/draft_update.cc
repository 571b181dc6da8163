#include "client/cli/commands/config/draft_update.h"

#include "client/cli/commands/describe.h"
#include "client/cli/input/target.h"

namespace serin::cli {

void ReportDraftUpdate(const v1::DraftUpdate& update, bool dry_run, Invocation& run) {
  const std::string target = DisplayName(update.name());
  std::string headline;
  if (update.created()) {
    headline = absl::StrCat(dry_run ? "Would create " : "Created ", target, " with this draft.");
  } else if (update.changed()) {
    headline = absl::StrCat(dry_run ? "Would update" : "Updated", " the draft of ", target, ".");
  } else {
    headline = absl::StrCat("The draft of ", target, " is unchanged.");
  }
  run.Report(update, WithKeyChanges(headline, update.changes()));
  for (const std::string& warning : update.warnings()) run.Warn(warning);
}

void SuggestPublishing(const ResourceName& target, const v1::DraftUpdate& update, Invocation& run) {
  if (update.changes().ByteSizeLong() == 0 || run.json()) return;
  run.Note("Clients see it after `serin publish ", ShortTarget(target), "`.");
}

}  // namespace serin::cli

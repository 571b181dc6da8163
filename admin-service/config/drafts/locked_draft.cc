#include "admin-service/config/drafts/locked_draft.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/repeated_secrets.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/core/conventions.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// A syntax error in a secret file keeps its position, but loses whatever it quotes.
absl::Status WithoutQuotes(db::Transaction& tx, const Namespace& ns, absl::Status fault) {
  if (!HasReason(fault, reasons::kSyntaxError)) return fault;
  ASSIGN_OR_RETURN(const std::vector<std::string> secret_keys, SecretKeysOf(tx, ns));
  const size_t quote = fault.message().find_first_of("\"'<");
  if (secret_keys.empty() || quote == absl::string_view::npos) return fault;
  return Error(reasons::kSyntaxError, fault.message().substr(0, quote), kHiddenValue);
}

}  // namespace

absl::StatusOr<LockedDraft> LockedDraft::Lock(Write& write, const std::string& name,
                                              const std::string& etag) {
  LockedDraft locked;
  ASSIGN_OR_RETURN(locked.ns, LockNamespace(write, name));
  RETURN_IF_ERROR(CheckEtag(etag, locked.ns.draft_etag, "the draft of " + locked.ns.name.target()));
  ASSIGN_OR_RETURN(locked.draft, LoadDraft(write.tx(), locked.ns));
  ASSIGN_OR_RETURN(locked.inherited, LoadInherited(write.tx(), locked.ns));
  return locked;
}

absl::StatusOr<v1::DraftUpdate> LockedDraft::Replace(Write& write, Draft next) {
  ASSIGN_OR_RETURN(const std::vector<std::string> marked, SecretKeysOf(write.tx(), ns));
  RETURN_IF_ERROR(KeepHiddenValues(draft, inherited, marked, next));
  RETURN_IF_ERROR(KeepRepeatedSecrets(write, ns, draft, next));
  const absl::StatusOr<std::vector<std::string>> warnings = CheckDraft(next, ns.format());
  RETURN_IF_ERROR(WithoutQuotes(write.tx(), ns, warnings.status()));
  const std::string old_etag = ns.draft_etag;
  RETURN_IF_ERROR(SaveDraft(write, ns, draft, next));
  const std::vector<Change> changes = Compare(draft.entries(), next.entries());
  write.AuditReplacedValues(changes);
  RETURN_IF_ERROR(NoteEditor(write, ns, changes));

  v1::DraftUpdate update;
  update.set_name(ns.name.str());
  update.set_etag(ns.draft_etag);
  update.set_changed(ns.draft_etag != old_etag);
  *update.mutable_changes() =
      KeysOf(CompareOver(RefsTo(inherited), draft.entries(), next.entries()));
  // Warnings about a file may quote it, and the writer of a secret file may not know its text.
  if (!next.items.empty() && !next.items.front().entry.secret) {
    update.mutable_warnings()->Add(warnings->begin(), warnings->end());
  }
  return update;
}

}  // namespace serin::admin

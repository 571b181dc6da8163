#include "admin-service/nacos/published_text.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/draft_text.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/strategies/gradual.h"
#include "admin-service/fleet/session_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/files/layering.h"
#include "common/model/nacos/text.h"

namespace serin::admin {
namespace {

std::string NacosTextOf(Format format, const EntryRefs& entries) {
  if (!AreFileKeys(format, entries)) return nacos::TextOf(format, entries);
  const Content file = AsWholeFile(format, entries);
  return nacos::TextOf(format, RefsTo(file));
}

// The client may have read the change that is being tried, and be writing it back. And any other
// change to the same keys would fail the rollout.
absl::Status CheckNoRolloutRuns(db::Transaction& tx, const Namespace& ns) {
  ASSIGN_OR_RETURN(const std::vector<Namespace> branches, FindPublishedBranches(tx, {ns}));
  for (const Namespace& branch : branches) {
    if (!branch.workload.empty()) return HeldByCanary(branch.name.target(), branch.workload);
    if (!branch.rollout.empty()) return RolloutInProgress(branch.name.target(), branch.rollout);
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> HasReadersBesidesNacos(db::Transaction& tx, const Namespace& ns) {
  ASSIGN_OR_RETURN(
      const std::vector<StoredSession> sessions,
      LoadServedSessions(tx, ns.environment_id, ns.is_public ? Id() : ns.name.app, ns.name.ns));
  const std::string prefix = ns.name.str() + "/";
  const auto is_of_it = [&prefix](const std::string& release) {
    return absl::StartsWithIgnoreCase(release, prefix);
  };
  return std::ranges::any_of(sessions, [&](const StoredSession& stored) {
    const v1::Client& client = stored.session.client();
    if (client.protocol() == v1::Client::PROTOCOL_NACOS) return false;
    // A first release takes the cluster's clients off `default`.
    return Id(client.cluster()) == ns.name.cluster || Id(client.data_center()) == ns.name.cluster ||
           std::ranges::any_of(stored.session.namespaces(), [&](const auto& held) {
             return std::ranges::any_of(held.releases(), is_of_it);
           });
  });
}

}  // namespace

absl::StatusOr<PublishedText> PublishedText::Load(db::Transaction& tx, Namespace ns) {
  PublishedText now;
  now.ns_ = std::move(ns);
  if (now.ns_.current_release == 0) return now;
  ASSIGN_OR_RETURN(now.released_, LoadReleased(tx, now.ns_));
  ASSIGN_OR_RETURN(now.laid_out_, LoadAsDraft(tx, now.ns_, now.ns_.current_release, now.released_));
  now.text_ = NacosTextOf(now.ns_.format(), RefsTo(now.released_));
  return now;
}

bool PublishedText::has_secrets() const { return std::ranges::any_of(released_, &Entry::secret); }

absl::StatusOr<std::optional<Draft>> PublishedText::Parse(const Read& read,
                                                          const std::string& content,
                                                          bool may_read_secrets) const {
  const Format format = ns_.format();
  if (format == Format::kProperties && nacos::HasStrayBackslash(content)) {
    return Error(reasons::kInvalidField,
                 "a backslash in the content begins no escape, and would be ",
                 "lost; remove or double it, or bind the config to a .txt namespace");
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> marked, SecretKeysOf(read.tx(), ns_));
  const DraftBase base{.marks = {format, marked}, .writer = read.actor().user};
  // The dataId says that it is properties, so it is read as that whatever it looks like.
  const ImportOptions options{.whole_file = true, .file_name = "config.properties"};
  absl::StatusOr<Imported> imported = ImportText(base, laid_out_, content, options);
  RETURN_IF_ERROR(WithoutQuotes(base.marks, imported.status()));
  Draft& next = imported->draft;
  RETURN_IF_ERROR(KeepHiddenValues(laid_out_, {}, base.marks, next));
  RETURN_IF_ERROR(WithoutQuotes(base.marks, CheckDraft(next, format).status()));

  const std::string text = NacosTextOf(format, next.entries());
  if (text.empty()) {
    return Error(reasons::kInvalidField,
                 "the content has no values, so clients would take the config for a missing one");
  }
  const bool may_compare =
      may_read_secrets || !has_secrets() || Compare(RefsTo(released_), next.entries()).empty();
  if (may_compare && text == text_) return std::nullopt;
  return std::move(next);
}

absl::Status PublishedText::Replace(Write& write, const Publisher& publisher, Draft next,
                                    const rpc::Message& request, std::string message) {
  RETURN_IF_ERROR(CheckMayGoAtOnce(write, publisher, ns_, request));
  RETURN_IF_ERROR(CheckNoRolloutRuns(write.tx(), ns_));
  ASSIGN_OR_RETURN(const bool has_other_readers, HasReadersBesidesNacos(write.tx(), ns_));
  const EntryIndex in_release(RefsTo(released_));
  std::vector<Entry*> written;
  for (Item& item : next.items) {
    if (const Entry* old = in_release.Find(item.entry.key); SameValue(old, &item.entry)) {
      item.entry = *old;
    } else {
      written.push_back(&item.entry);
    }
  }
  RETURN_IF_ERROR(InsertValues(write, ns_, written));
  const ProposedRelease proposal{
      .kind = v1::Release::KIND_PUBLISH,
      .entries = next.entries(),
      .message = std::move(message),
      .undo_to = ns_.current_release,
      // Nacos allows a drastic change, and its clients have no way to force one.
      .force = !has_other_readers,
      .advice = "a Nacos client cannot wait for that, so use `serin publish` or the console"};
  absl::StatusOr<v1::ReleaseOutcome> outcome = publisher.Release(write, ns_, released_, proposal);
  if (HasReason(outcome.status(), reasons::kDrasticChange)) {
    return Prefixed("clients of another protocol read it, so this takes `serin publish`",
                    outcome.status());
  }
  RETURN_IF_ERROR(outcome.status());
  return RebaseStoredDraft(write, ns_, laid_out_, next, *outcome);
}

}  // namespace serin::admin

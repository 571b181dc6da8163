#include "config-service/replica/log_cursor.h"

#include <algorithm>

#include "common/program/log.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::config {
namespace {

// Whether the admin service had heard of the lost revision `held` when it wrote `made`.
bool WasHeardOf(int64_t held, int64_t made, const std::vector<changelog::RestoreReport>& reports) {
  return std::ranges::any_of(reports, [&](const changelog::RestoreReport& report) {
    return report.heard_revision >= held && report.revision < made;
  });
}

}  // namespace

bool LogCursor::IsConcernedBy(const std::string& payload) const {
  return payload == std::to_string(position_.environment_id);
}

bool LogCursor::CanFollow(const changelog::Head& head) const {
  return head.environment_id == position_.environment_id && head.epoch == position_.epoch &&
         head.revision >= position_.revision && head.trimmed_revision <= position_.revision;
}

// Whether what it holds stands against older entries. It does not if somebody has deleted the
// environment and made it anew.
bool LogCursor::Outranks(const changelog::Head& head) const {
  return stream_ == changelog::Stream::kConfig &&
         (head.environment_id == position_.environment_id || head.epoch != position_.epoch);
}

absl::Status LogCursor::CompareEpochs(db::Transaction& tx, Step& step) const {
  if (stream_ != changelog::Stream::kConfig) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<changelog::Epoch> epochs,
                   changelog::ReadEpochs(tx, step.head.environment_id));
  for (const changelog::Epoch& epoch : epochs) {
    if (!step.fork && !known_epochs_.contains(epoch.name)) step.fork = epoch;
    if (!lost_.empty() && epoch.name == lost_since_) step.lost_since = epoch;
    step.epochs.push_back(epoch.name);
  }
  step.epochs.push_back(step.head.epoch);
  ASSIGN_OR_RETURN(step.reports, changelog::ReadRestoreReports(tx, step.head.environment_id));
  // The admin service may have yet to notice the current one.
  if (!step.lost_since) {
    step.lost_since = step.fork.value_or(changelog::Epoch{step.head.epoch, step.head.revision});
  }
  return absl::OkStatus();
}

// Whether a held entry was written after the log's history had parted from the cursor's.
bool LogCursor::IsAfterFork(const GroupAndKey& key, const Step& step) const {
  const std::optional<changelog::Epoch>& fork = lost_.contains(key) ? step.lost_since : step.fork;
  return fork && RevisionOf(key) > fork->start_revision;
}

// Adds an entry of the log to what is new or to what is lost, unless it is neither.
void LogCursor::Sort(changelog::Entry entry, Step& step) const {
  const auto held = applied_.find(GroupAndKey(entry.group, entry.key));
  if (held != applied_.end()) {
    const auto& [revision, data] = held->second;
    if (entry.revision == revision && entry.data == data) return;
    const bool is_after_fork = IsAfterFork(held->first, step);
    // At the same revision of the same history, a migration has rewritten it.
    const bool is_behind =
        entry.revision < revision || (entry.revision == revision && is_after_fork);
    if (is_behind && Outranks(step.head)) {
      (entry.data == data ? step.matching : step.lost).insert(held->first);
      return;
    }
    // The admin service waits only so long for replicas. What it writes then may have a higher
    // revision than what this one holds, though it builds on an older state.
    if (entry.data != data && Outranks(step.head) && is_after_fork &&
        !WasHeardOf(revision, entry.revision, step.reports)) {
      step.lost.insert(held->first);
      return;
    }
  }
  step.entries.push_back(std::move(entry));
}

void LogCursor::AddMissing(const Keys& in_log, Step& step) const {
  for (const auto& [key, held] : applied_) {
    if (in_log.contains(key)) continue;
    if (!Outranks(step.head)) {
      step.entries.push_back({key.first, key.second});
    } else {
      (held.second ? step.lost : step.matching).insert(key);
    }
  }
}

absl::StatusOr<std::optional<LogCursor::Step>> LogCursor::Next(db::Transaction& tx,
                                                               bool from_scratch) const {
  Step step;
  const absl::StatusOr<changelog::Head> head = changelog::ReadHead(tx, environment_, stream_);
  if (absl::IsNotFound(head.status())) {
    return Error(reasons::kNotFound, head.status().message(), " that this database role may read");
  }
  ASSIGN_OR_RETURN(step.head, head);
  step.compared = from_scratch || !CanFollow(step.head);
  if (!step.compared && step.head.revision == position_.revision) return std::nullopt;
  step.revision = std::max(step.head.revision, Outranks(step.head) ? revision_ : 0);

  ASSIGN_OR_RETURN(std::vector<changelog::Entry> log,
                   changelog::ReadAfter(tx, step.head.environment_id, stream_,
                                        step.compared ? 0 : position_.revision));
  if (step.compared) {
    // Taking a half-restored log at its word would tell every client that its namespace had gone.
    if ((log.empty() ? 0 : log.back().revision) != step.head.revision) {
      return absl::DataLossError(
          "the change log does not end at its head; is a restore under way?");
    }
    Keys in_log;
    for (const changelog::Entry& entry : log) in_log.emplace(entry.group, entry.key);
    AddMissing(in_log, step);
  }
  if (step.compared || !lost_.empty()) RETURN_IF_ERROR(CompareEpochs(tx, step));
  for (changelog::Entry& entry : log) Sort(std::move(entry), step);
  return step;
}

int64_t LogCursor::RevisionOf(const GroupAndKey& key) const {
  const auto held = applied_.find(key);
  return held == applied_.end() ? 0 : held->second.first;
}

std::vector<changelog::Entry> LogCursor::EntriesOf(const Keys& keys) const {
  std::vector<changelog::Entry> entries;
  entries.reserve(keys.size());
  for (const GroupAndKey& key : keys)
    entries.push_back({key.first, key.second, {}, RevisionOf(key)});
  return entries;
}

std::vector<changelog::Entry> LogCursor::Applied() const {
  std::vector<changelog::Entry> entries;
  entries.reserve(applied_.size());
  for (const auto& [key, held] : applied_)
    entries.push_back({key.first, key.second, held.second, held.first});
  return entries;
}

void LogCursor::Advance(const Step& step) {
  // What a first step has lost is from a snapshot, and may have been settled since.
  const bool is_first = ++steps_ == 1;
  if (step.compared || !step.lost.empty()) ++comparisons_;
  if (step.lost_since) lost_since_ = step.lost_since->name;
  // The database may go back again before the first loss is settled.
  const auto is_news = [this](const GroupAndKey& key) { return !lost_.contains(key); };
  if (step.compared && !is_first && std::ranges::any_of(step.lost, is_news)) {
    lost_since_ = step.fork ? step.fork->name : step.head.epoch;
  }
  known_epochs_.insert(step.epochs.begin(), step.epochs.end());
  if (step.compared) {
    lost_.clear();
    matching_ = step.matching;
  }
  lost_.insert(step.lost.begin(), step.lost.end());
  int64_t logged_revision = 0;
  for (const changelog::Entry& entry : step.entries) {
    if (!step.compared && !entry.request_id.empty() &&
        std::exchange(logged_revision, entry.revision) != entry.revision) {
      LOG(INFO) << "request " << entry.request_id << ": serving " << changelog::NameOf(stream_)
                << " revision " << entry.revision;
    }
    if (const GroupAndKey key(entry.group, entry.key); !step.lost.contains(key)) {
      lost_.erase(key);
      matching_.erase(key);
    }
    // Revision 0 marks a key that a restored or trimmed log does not have.
    if (entry.revision == 0) {
      applied_.erase({entry.group, entry.key});
    } else {
      applied_[{entry.group, entry.key}] = {entry.revision, entry.data};
    }
  }
  if (step.head.trimmed_revision != position_.trimmed_revision) {
    absl::erase_if(applied_, [&step](const auto& applied) {
      const auto& [revision, data] = applied.second;
      return !data && revision <= step.head.trimmed_revision;
    });
  }
  position_ = step.head;
  revision_ = step.revision;
  LOG_IF(INFO, step.compared) << "loaded "
                              << (stream_ == changelog::Stream::kRegistry ? "the registry of " : "")
                              << environment_.str() << " at revision " << step.head.revision << "; "
                              << step.entries.size() << " entries differed";
  LOG_IF(ERROR, !step.lost.empty() && !is_first)
      << "the database has lost " << step.lost.size()
      << " entries, which this replica goes on serving; see `serin restore status`";
}

}  // namespace serin::config

#include "config-service/core/replica/log_cursor.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"
#include "common/base/to_vector.h"

namespace serin::config {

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

absl::StatusOr<LogCursor::Evidence> LogCursor::ReadEvidence(db::Transaction& tx, Step& step) {
  Evidence evidence;
  ASSIGN_OR_RETURN(evidence.lineage, changelog::ReadLineage(tx, step.head));
  ASSIGN_OR_RETURN(evidence.reports, changelog::ReadRestoreReports(tx, step.head.environment_id));
  ASSIGN_OR_RETURN(const auto undecided, changelog::ReadUndecided(tx, step.head.environment_id));
  step.seen = evidence.lineage.history;
  step.is_undecided = !undecided.empty();
  if (!step.is_undecided) step.decided = changelog::ReportedHistory(evidence.reports);
  return evidence;
}

// Adds an entry of the log to what is new or to what is lost, unless it is neither.
void LogCursor::Sort(changelog::Entry entry, const std::optional<Evidence>& evidence,
                     Step& step) const {
  const auto held = applied_.find(GroupAndKey(entry.group, entry.key));
  if (held != applied_.end()) {
    const auto& [version, data] = held->second;
    // In an environment that was made anew, even an equal entry has another epoch.
    const bool is_old = stream_ == changelog::Stream::kConfig
                            ? entry.revision <= version.revision && Outranks(step.head)
                            : entry.revision == version.revision;
    if (is_old && entry.data == data) return;
    // The admin service waits only so long for replicas. What it writes then may have a higher
    // revision than what this one holds, though it builds on an older state.
    const bool is_in_doubt = evidence && (step.compared || lost_.contains(held->first));
    const bool is_unaware =
        is_in_doubt && !evidence->lineage.history.Includes(version) &&
        !changelog::WasReportedBefore(version, entry.revision, evidence->reports);
    if (entry.data != data && Outranks(step.head) &&
        (entry.revision < version.revision || is_unaware)) {
      step.lost.insert(held->first);
      return;
    }
  }
  if (stream_ == changelog::Stream::kConfig)
    entry.epoch = evidence ? evidence->lineage.EpochOf(entry.revision) : step.head.epoch;
  step.entries.push_back(std::move(entry));
}

void LogCursor::AddMissing(const Keys& in_log, Step& step) const {
  for (const auto& [key, held] : applied_) {
    if (in_log.contains(key)) continue;
    if (!Outranks(step.head)) {
      step.entries.push_back({key.first, key.second});
    } else if (held.data) {
      step.lost.insert(key);
    }
  }
}

std::string LogCursor::LostSince(const changelog::Lineage& lineage, const Step& step) const {
  // The database may go back again before the first loss is settled.
  const auto is_news = [this](const GroupAndKey& key) { return !lost_.contains(key); };
  if (!lost_.empty() && lineage.history.ends().contains(lost_since_) &&
      std::ranges::none_of(step.lost, is_news)) {
    return lost_since_;
  }
  for (const changelog::Lineage::Epoch& epoch : lineage.epochs) {
    if (!seen_.ends().contains(epoch.name)) return epoch.name;
  }
  return step.head.epoch;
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
  const auto is_leap = [](const changelog::Entry& e) { return e.group == changelog::kLeap; };
  std::optional<Evidence> evidence;
  if (stream_ == changelog::Stream::kConfig &&
      (step.compared || !lost_.empty() || is_undecided_ || std::ranges::any_of(log, is_leap))) {
    ASSIGN_OR_RETURN(evidence, ReadEvidence(tx, step));
  }
  step.seen.Add(changelog::Version{step.head.epoch, step.head.revision});
  for (changelog::Entry& entry : log) Sort(std::move(entry), evidence, step);
  if (evidence) step.lost_since = LostSince(evidence->lineage, step);
  return step;
}

std::vector<changelog::Entry> LogCursor::LostEntries() const {
  return ToVector(lost_, [this](const GroupAndKey& key) {
    const changelog::Version& version = applied_.at(key).version;
    return changelog::Entry{key.first, key.second, {}, version.revision, {}, version.epoch};
  });
}

std::vector<changelog::Entry> LogCursor::Applied() const {
  return ToVector(applied_, [](const auto& applied) -> changelog::Entry {
    const auto& [key, held] = applied;
    return {key.first, key.second, held.data, held.version.revision, {}, held.version.epoch};
  });
}

void LogCursor::Advance(const Step& step) {
  // What a first step has lost is from a snapshot, and may have been settled since.
  const bool is_first = ++steps_ == 1;
  const size_t lost_before = lost_.size();
  if (!Outranks(step.head)) seen_ = {};
  if (step.compared) {
    changelog::History known = step.seen;
    known.Add(step.decided);
    has_seen_more_ = !known.Includes(seen_);
    lost_.clear();
  }
  seen_.Add(step.seen);
  lost_.insert(step.lost.begin(), step.lost.end());
  lost_since_ = step.lost_since;
  int64_t logged_revision = 0;
  for (const changelog::Entry& entry : step.entries) {
    if (!step.compared && !entry.request_id.empty() &&
        std::exchange(logged_revision, entry.revision) != entry.revision) {
      LOG(INFO) << "request " << entry.request_id << ": serving " << changelog::NameOf(stream_)
                << " revision " << entry.revision;
    }
    if (const GroupAndKey key(entry.group, entry.key); !step.lost.contains(key)) lost_.erase(key);
    // Revision 0 marks a key that a restored or trimmed log does not have.
    if (entry.revision == 0) {
      applied_.erase({entry.group, entry.key});
    } else {
      applied_[{entry.group, entry.key}] = {{entry.epoch, entry.revision}, entry.data};
    }
  }
  if (step.head.trimmed_revision != position_.trimmed_revision) {
    absl::erase_if(applied_, [&step](const auto& applied) {
      const auto& [version, data] = applied.second;
      return !data && version.revision <= step.head.trimmed_revision;
    });
  }
  if (step.compared || !step.lost.empty() || lost_.size() != lost_before) ++comparisons_;
  // To follow a decision is to know what it was about, which a later restore may bring up again.
  if (lost_.empty()) seen_.Add(step.decided);
  is_undecided_ = step.is_undecided;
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

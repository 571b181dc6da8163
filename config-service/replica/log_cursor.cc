#include "config-service/replica/log_cursor.h"

#include "absl/container/flat_hash_set.h"

#include "common/program/log.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::config {

bool LogCursor::IsConcernedBy(const std::string& payload) const {
  return payload == std::to_string(position_.environment_id);
}

bool LogCursor::CanFollow(const changelog::Head& head) const {
  return head.environment_id == position_.environment_id && head.table_id == position_.table_id &&
         head.revision >= position_.revision && head.trimmed_revision <= position_.revision;
}

// The entries that lead from what is held to the whole log, whatever has happened to the database.
absl::StatusOr<std::vector<changelog::Entry>> LogCursor::ReadDifferences(
    db::Transaction& tx, const changelog::Head& head) const {
  ASSIGN_OR_RETURN(std::vector<changelog::Entry> log,
                   changelog::ReadAfter(tx, head.environment_id, stream_, 0));
  // Taking a half-restored log at its word would tell every client that its namespace had gone.
  if ((log.empty() ? 0 : log.back().revision) != head.revision) {
    return absl::DataLossError("the change log does not end at its head; is a restore under way?");
  }
  std::vector<changelog::Entry> differences;
  absl::flat_hash_set<GroupAndKey> in_log;
  for (changelog::Entry& entry : log) {
    const auto held = applied_.find(*in_log.emplace(entry.group, entry.key).first);
    if (held == applied_.end() || held->second != std::pair(entry.revision, entry.data)) {
      differences.push_back(std::move(entry));
    }
  }
  for (const auto& [key, held] : applied_) {
    if (!in_log.contains(key)) differences.push_back({key.first, key.second});
  }
  return differences;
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
  ASSIGN_OR_RETURN(step.entries, step.compared ? ReadDifferences(tx, step.head)
                                               : changelog::ReadAfter(tx, step.head.environment_id,
                                                                      stream_, position_.revision));
  return step;
}

std::vector<changelog::Entry> LogCursor::Applied() const {
  std::vector<changelog::Entry> entries;
  entries.reserve(applied_.size());
  for (const auto& [key, held] : applied_)
    entries.push_back({key.first, key.second, held.second, held.first});
  return entries;
}

void LogCursor::Advance(const Step& step) {
  ++steps_;
  int64_t logged_revision = 0;
  for (const changelog::Entry& entry : step.entries) {
    if (!step.compared && !entry.request_id.empty() &&
        std::exchange(logged_revision, entry.revision) != entry.revision) {
      LOG(INFO) << "request " << entry.request_id << ": serving " << changelog::NameOf(stream_)
                << " revision " << entry.revision;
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
  LOG_IF(INFO, step.compared) << "loaded "
                              << (stream_ == changelog::Stream::kRegistry ? "the registry of " : "")
                              << environment_.str() << " at revision " << step.head.revision << "; "
                              << step.entries.size() << " entries differed";
}

}  // namespace serin::config

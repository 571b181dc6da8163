#include "config-service/replica/replica.h"

#include <algorithm>
#include <iterator>

#include "absl/container/flat_hash_set.h"

#include "common/program/log.h"
#include "common/status/macros.h"

namespace serin::config {

std::optional<int64_t> Replica::revision() const {
  const absl::ReaderMutexLock lock(&mutex_);
  return loaded_ ? std::optional(state_.revision) : std::nullopt;
}

bool Replica::IsConcernedBy(const std::string& payload) const {
  return payload == std::to_string(position_.environment_id);
}

bool Replica::CanFollow(const changelog::Head& head) const {
  return head.environment_id == position_.environment_id && head.table_id == position_.table_id &&
         head.revision >= position_.revision;
}

// The entries that lead from what is held to the whole log, whatever has happened to the database.
absl::StatusOr<std::vector<changelog::Entry>> Replica::ReadDifferences(
    db::Transaction& tx, const changelog::Head& head) const {
  ASSIGN_OR_RETURN(std::vector<changelog::Entry> log,
                   changelog::ReadAfter(tx, head.environment_id, changelog::Stream::kConfig, 0));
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

absl::StatusOr<Audiences> Replica::Sync(db::Transaction& tx, bool from_scratch) {
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(tx, environment_, changelog::Stream::kConfig));
  const bool follow = !from_scratch && CanFollow(head);
  if (follow && head.revision == position_.revision) return Audiences();
  ASSIGN_OR_RETURN(const std::vector<changelog::Entry> entries,
                   follow ? changelog::ReadAfter(tx, head.environment_id,
                                                 changelog::Stream::kConfig, position_.revision)
                          : ReadDifferences(tx, head));

  // A group without a processor comes from a newer admin service, and is passed over.
  std::vector<Update> updates;
  for (const Processor& processor : processors_) {
    std::vector<changelog::Entry> its_own;
    std::ranges::copy_if(entries, std::back_inserter(its_own),
                         [&](const changelog::Entry& e) { return e.group == processor.group; });
    if (its_own.empty()) continue;
    ASSIGN_OR_RETURN(updates.emplace_back(), processor.prepare(tx, std::move(its_own), state_));
  }

  Audiences audiences;
  {
    const absl::MutexLock lock(&mutex_);
    for (const Update& update : updates) update(state_, audiences);
    state_.revision = head.revision;
    loaded_ = true;
  }
  for (const changelog::Entry& entry : entries) {
    // Revision 0 marks a key that a restored log has never heard of.
    if (entry.revision == 0) {
      applied_.erase({entry.group, entry.key});
    } else {
      applied_[{entry.group, entry.key}] = {entry.revision, entry.data};
    }
  }
  position_ = head;
  LOG_IF(INFO, !follow) << "loaded " << environment_.str() << " at revision " << head.revision
                        << "; " << entries.size() << " entries differed";
  return audiences;
}

}  // namespace serin::config

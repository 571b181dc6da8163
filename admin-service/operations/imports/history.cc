#include "admin-service/operations/imports/history.h"

#include <algorithm>
#include <utility>

namespace serin::admin::imports {

std::vector<PlannedRelease> PlanReleases(const SourceReleases& releases,
                                         const internal::v1::ImportMark& mark) {
  std::vector<PlannedRelease> plan;
  // The last two releases so far that are not withdrawn, and the one that clients have after the
  // plan so far.
  const v1::ImportedRelease* last_valid = nullptr;
  const v1::ImportedRelease* before_that = nullptr;
  const v1::ImportedRelease* served = nullptr;
  int64_t served_id = mark.current_id();
  const auto go_back = [&] {
    if (last_valid == nullptr || last_valid->id() == served_id) return;
    plan.push_back({last_valid, true, served, before_that});
  };
  for (const v1::ImportedRelease* release : releases) {
    const bool is_valid = !release->has_withdraw_time();
    if (release->id() > mark.newest_id()) {
      if (is_valid) go_back();
      plan.push_back({.content = release, .earlier = last_valid});
      served_id = release->id();
    }
    if (release->id() == served_id) served = release;
    if (is_valid) before_that = std::exchange(last_valid, release);
  }
  go_back();
  // Nothing may end on a release that was withdrawn.
  return last_valid == nullptr ? std::vector<PlannedRelease>() : plan;
}

bool HasContent(const v1::ImportedRelease& release, const Content& content) {
  const EntryIndex index(RefsTo(content));
  return std::ssize(content) == release.entries_size() &&
         std::ranges::all_of(release.entries(), [&index](const v1::Release::Entry& given) {
           const Entry* entry = index.Find(given.key());
           return entry != nullptr &&
                  (given.deleted() ? !entry->value : entry->value == given.value());
         });
}

std::vector<PlannedRelease> PlanVersions(const SourceReleases& versions, const Content* last,
                                         int64_t last_seconds) {
  std::vector<PlannedRelease> plan;
  bool is_found = false;
  for (const v1::ImportedRelease* version : versions) {
    const bool has_time = version->create_time().seconds() == last_seconds;
    if (last != nullptr && (has_time || !is_found) && HasContent(*version, *last)) {
      is_found = has_time;
      plan.clear();
    } else {
      plan.push_back({version});
    }
  }
  return plan;
}

}  // namespace serin::admin::imports

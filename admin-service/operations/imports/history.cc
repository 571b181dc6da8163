#include "admin-service/operations/imports/history.h"

#include <utility>

namespace serin::admin::imports {

std::vector<Step> StepsTo(const SourceReleases& releases, const internal::v1::ImportMark& mark) {
  std::vector<Step> steps;
  // The last two so far that stand, and the one that clients have after the steps so far.
  const v1::ImportedRelease* standing = nullptr;
  const v1::ImportedRelease* before_that = nullptr;
  const v1::ImportedRelease* served = nullptr;
  int64_t served_id = mark.current_id();
  const auto go_back = [&] {
    if (standing == nullptr || standing->id() == served_id) return;
    steps.push_back({standing, true, served, before_that});
  };
  for (const v1::ImportedRelease* release : releases) {
    const bool stands = !release->has_withdraw_time();
    if (release->id() > mark.newest_id()) {
      if (stands) go_back();
      steps.push_back({.content = release, .earlier = standing});
      served_id = release->id();
    }
    if (release->id() == served_id) served = release;
    if (stands) before_that = std::exchange(standing, release);
  }
  go_back();
  // Nothing may end on a release that was withdrawn.
  return standing == nullptr ? std::vector<Step>() : steps;
}

}  // namespace serin::admin::imports

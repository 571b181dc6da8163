#pragma once

#include <vector>

#include "common/model/content.h"
#include "serin/internal/v1/imports.pb.h"
#include "serin/v1/imports.pb.h"

namespace serin::admin::imports {

using SourceReleases = std::vector<const v1::ImportedRelease*>;

// A release that an import is to make in Serin. Where the source marks a release as withdrawn,
// Serin adds a rollback.
struct PlannedRelease {
  const v1::ImportedRelease* content;
  // Whether it is a rollback to `content`. If so, `withdrawn` is the release that it leaves, if the
  // source still has that.
  bool is_rollback = false;
  const v1::ImportedRelease* withdrawn = nullptr;
  // What a rollback from it restores, if that is among the releases.
  const v1::ImportedRelease* earlier = nullptr;
};

// The releases that lead from what `mark` says was imported to the source's current release.
std::vector<PlannedRelease> PlanReleases(const SourceReleases& releases,
                                         const internal::v1::ImportMark& mark);

// The versions after the one that was imported last, which has the content `last` and was made at
// `last_seconds`. The time only tells equal texts apart, since a source that has pruned its history
// no longer knows it. Without such a version, all are new.
std::vector<PlannedRelease> PlanVersions(const SourceReleases& versions, const Content* last,
                                         int64_t last_seconds);

bool HasContent(const v1::ImportedRelease& release, const Content& content);

}  // namespace serin::admin::imports

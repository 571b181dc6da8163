#pragma once

#include <vector>

#include "serin/internal/v1/imports.pb.h"
#include "serin/v1/imports.pb.h"

namespace serin::admin::imports {

using SourceReleases = std::vector<const v1::ImportedRelease*>;

// A release to make here. The source marks a release as withdrawn, where Serin adds a rollback.
struct PlannedRelease {
  const v1::ImportedRelease* content;
  // Whether it goes back to `content`, and from what, if the source still has that.
  bool is_rollback = false;
  const v1::ImportedRelease* withdrawn = nullptr;
  // What a rollback from it restores, if that is among the releases.
  const v1::ImportedRelease* earlier = nullptr;
};

// The steps that lead from what `mark` says was imported to the current one of `releases`.
std::vector<PlannedRelease> PlanReleases(const SourceReleases& releases,
                                         const internal::v1::ImportMark& mark);

}  // namespace serin::admin::imports

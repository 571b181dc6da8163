#include "config-service/core/discovery/selection.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/id.h"
#include "common/model/limits.h"

namespace serin::config {
namespace {

using Pick = Selected::Pick;

bool CanServe(const Pick& pick) { return pick.healthy && pick.weight > 0; }

void ApplySelector(const registry::Selector& selector, const registry::Metadata& labels,
                   std::vector<Pick>& picks) {
  const auto matches = [&](const Pick& pick) {
    return selector.Matches(labels, pick.instance->metadata());
  };
  if (std::ranges::none_of(picks, [&](const Pick& p) { return CanServe(p) && matches(p); })) return;
  std::erase_if(picks, std::not_fn(matches));
}

bool IsDownTo(double threshold, const std::vector<Pick>& picks) {
  const auto healthy = static_cast<double>(std::ranges::count_if(picks, &Pick::healthy));
  return !picks.empty() && healthy / static_cast<double>(picks.size()) <= threshold;
}

bool BothSidesCanServe(const v1::Service::Split& split, const std::vector<Pick>& picks) {
  const auto side_can = [&](bool labelled) {
    return std::ranges::any_of(picks, [&](const Pick& pick) {
      return CanServe(pick) && registry::HasLabel(*pick.instance, split) == labelled;
    });
  };
  return side_can(true) && side_can(false);
}

void ApplySplit(const v1::Service::Split& split, std::vector<Pick>& picks) {
  double with = 0;
  double without = 0;
  for (const Pick& pick : picks) {
    if (pick.healthy) (registry::HasLabel(*pick.instance, split) ? with : without) += pick.weight;
  }
  double heaviest = registry::kMostWeight;
  for (Pick& pick : picks) {
    const bool has = registry::HasLabel(*pick.instance, split);
    const double percent = has ? split.percent() : 100 - split.percent();
    // An unhealthy one can outweigh its whole side.
    const double part_of_side = std::min(pick.weight / (has ? with : without), 1.0);
    pick.weight = part_of_side * (with + without) * percent / 100;
    heaviest = std::max(heaviest, pick.weight);
  }
  // Nacos's clients cut a weight down to the most, which would shift the shares.
  for (Pick& pick : picks) pick.weight /= heaviest / registry::kMostWeight;
}

}  // namespace

absl::StatusOr<Selection> Selection::From(const std::vector<std::string>& clusters,
                                          bool healthy_only, registry::Metadata labels) {
  RETURN_IF_ERROR(limits::CheckCount("clusters", clusters.size(), limits::kClustersPerQuery));
  RETURN_IF_ERROR(Prefixed("the labels", registry::CheckMetadata(labels)));
  Selection selection{.healthy_only = healthy_only, .labels = std::move(labels)};
  for (const std::string& cluster : clusters) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kCluster, cluster));
    selection.clusters.insert(id.key());
  }
  return selection;
}

std::string Selection::KeyUnder(const registry::Selector& selector) const {
  std::string key = absl::StrCat(healthy_only ? "+" : "-", absl::StrJoin(clusters, ","));
  for (const registry::Selector::Term& term : selector.terms()) {
    const auto label = labels.find(term.consumer_label);
    const absl::string_view value = label == labels.end() ? absl::string_view() : label->second;
    absl::StrAppend(&key, " ", value.size(), ":", value);
  }
  return key;
}

Selected Select(const ServiceSettings& settings, const std::vector<SharedInstance>& instances,
                const Selection& selection) {
  Selected selected;
  std::vector<Pick>& picks = selected.picks;
  for (const SharedInstance& instance : instances) {
    const bool in_cluster = selection.clusters.empty() ||
                            selection.clusters.contains(absl::AsciiStrToLower(instance->cluster()));
    if (instance->enabled() && in_cluster) {
      picks.push_back({instance, instance->weight(), instance->healthy()});
    }
  }
  ApplySelector(settings.selector, selection.labels, picks);
  // Before protection, which would make a dead side look fit for its share.
  const bool splits =
      settings.service.has_split() && BothSidesCanServe(settings.service.split(), picks);
  selected.is_protected = IsDownTo(settings.service.protect_threshold(), picks) &&
                          !std::ranges::all_of(picks, &Pick::healthy);
  if (selected.is_protected) {
    for (Pick& pick : picks) pick.healthy = true;
  }
  if (selection.healthy_only) std::erase_if(picks, std::not_fn(&Pick::healthy));
  if (splits) ApplySplit(settings.service.split(), picks);
  return selected;
}

}  // namespace serin::config

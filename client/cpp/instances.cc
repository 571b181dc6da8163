#include "serin/sdk/instances.h"

#include <algorithm>
#include <random>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace serin::sdk {

struct InstanceList::Content {
  std::vector<Instance> instances;
  Metadata metadata;
  Source source;
  // For each instance, the weight of the healthy ones up to and including it.
  std::vector<double> running_weights;
};

std::string Instance::address() const {
  return absl::StrContains(ip, ':') ? absl::StrCat("[", ip, "]:", port)
                                    : absl::StrCat(ip, ":", port);
}

InstanceList::InstanceList(std::vector<Instance> instances, Metadata metadata, Source source) {
  Content content{std::move(instances), std::move(metadata), source};
  double total = 0;
  for (const Instance& instance : content.instances) {
    if (instance.healthy && instance.weight > 0) total += instance.weight;
    content.running_weights.push_back(total);
  }
  content_ = std::make_shared<const Content>(std::move(content));
}

const std::vector<Instance>& InstanceList::instances() const { return content_->instances; }
const Metadata& InstanceList::metadata() const { return content_->metadata; }
Source InstanceList::source() const { return content_->source; }

std::shared_ptr<const Instance> InstanceList::Pick() const {
  const std::vector<double>& weights = content_->running_weights;
  if (weights.empty() || weights.back() == 0) return nullptr;
  static thread_local std::mt19937_64 random{std::random_device()()};
  const double point = std::uniform_real_distribution(0.0, weights.back())(random);
  // Rounding can make the point the total, which the last instance with a weight reaches.
  const auto found = std::min(std::ranges::upper_bound(weights, point),
                              std::ranges::lower_bound(weights, weights.back()));
  return {content_, &content_->instances[found - weights.begin()]};
}

}  // namespace serin::sdk

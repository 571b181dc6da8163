#include "config-service/core/delivery/views.h"

#include <algorithm>
#include <utility>

#include "common/model/resolution/view.h"

namespace serin::config {
namespace {

// Leaves out what belongs to one client or one moment, and would keep old releases alive.
Layers OnlyReleases(Layers layers) {
  for (Layer& layer : layers) layer = {{layer.current.release}, layer.is_public, layer.format};
  return layers;
}

size_t BytesOf(const Layers& layers) {
  size_t bytes = 0;
  for (const Layer& layer : layers) {
    for (const Entry& entry : layer.current.release->content) {
      bytes += sizeof entry + (3 * (entry.key.size() + (entry.value ? entry.value->size() : 0)));
    }
  }
  return bytes;
}

}  // namespace

View::View(Layers layers)
    : layers_(OnlyReleases(std::move(layers))), id_(ViewId(layers_)), bytes_(BytesOf(layers_)) {}

const EntryRefs& View::entries() const {
  absl::call_once(merging_, [this] { merged_ = Merge(layers_); });
  return merged_.entries;
}

bool View::has_secrets() const {
  return std::ranges::any_of(layers_, [](const Layer& layer) {
    return layer.current.release->without_secrets != nullptr;
  });
}

absl::Time View::publish_time() const {
  absl::Time latest = absl::InfinitePast();
  for (const Layer& layer : layers_) latest = std::max(latest, layer.current.release->create_time);
  return latest;
}

View::Encoding View::Remember(Encoder encoder, const std::string& base_id,
                              absl::FunctionRef<Encoding()> encode) const {
  constexpr size_t kMostBases = 8;
  const absl::MutexLock lock(&mutex_);
  auto& by_base = encodings_[encoder];
  if (const auto known = by_base.find(base_id); known != by_base.end()) return known->second;
  if (by_base.size() >= kMostBases) return nullptr;
  return by_base[base_id] = encode();
}

std::shared_ptr<const View> ViewCache::Get(const Layers& layers) {
  if (layers.empty()) return nullptr;
  Key key{};
  for (size_t i = 0; i < layers.size(); ++i) {
    key.at(i) = {layers[i].current.release.get(), layers[i].is_public};
  }
  const absl::MutexLock lock(&mutex_);
  Slot& slot = slots_[key];
  if (slot.view == nullptr) slot.view = std::make_shared<const View>(layers);
  slot.used = true;
  return slot.view;
}

std::shared_ptr<const View> ViewCache::FindPredecessor(const Layers& layers,
                                                       const std::string& id) {
  for (size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].current.previous == nullptr) continue;
    Layers earlier = layers;
    earlier[i].current = {layers[i].current.previous};
    if (ViewId(earlier) == id) return Get(earlier);
  }
  return nullptr;
}

void ViewCache::Sweep() {
  const absl::MutexLock lock(&mutex_);
  absl::erase_if(slots_, [](auto& keyed) {
    Slot& slot = keyed.second;
    return !std::exchange(slot.used, false) && slot.view.use_count() <= 1;
  });
}

}  // namespace serin::config

#include "config-service/core/delivery/views.h"

#include <algorithm>
#include <utility>

#include "common/model/resolution/view.h"
#include "serin/client/v1/config.pb.h"

namespace serin::config {
namespace {

// Leaves out what belongs to one client or one moment, and would keep old releases alive.
Layers OnlyReleases(Layers layers) {
  for (Layer& layer : layers) layer = {{layer.current.release}, layer.is_public};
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

client::v1::View ViewHeader(const View& of) {
  client::v1::View view;
  view.set_id(of.id());
  view.set_has_secrets(of.has_secrets());
  for (const Layer& layer : of.layers()) view.add_releases(layer.current.release->name);
  return view;
}

}  // namespace

View::View(Layers layers)
    : layers_(OnlyReleases(std::move(layers))), id_(ViewId(layers_)), bytes_(BytesOf(layers_)) {}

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

grpc::Slice View::Whole() const {
  const absl::MutexLock lock(&mutex_);
  if (!whole_) {
    client::v1::View view = ViewHeader(*this);
    for (const Entry* entry : Merge(layers_)) {
      (*view.mutable_values())[entry->key] = entry->value.value_or("");
    }
    whole_.emplace(view.SerializeAsString());
  }
  return *whole_;
}

grpc::Slice View::ChangesSince(const View& base) const {
  // Slow clients can each be at a different base; past this many, they get the whole view.
  constexpr size_t kMostBases = 8;
  {
    const absl::MutexLock lock(&mutex_);
    if (const auto known = changes_by_base_.find(base.id_); known != changes_by_base_.end()) {
      return known->second;
    }
    if (changes_by_base_.size() < kMostBases) {
      client::v1::View view = ViewHeader(*this);
      view.set_base_id(base.id_);
      for (const Change& change : Compare(Merge(base.layers_), Merge(layers_))) {
        if (change.after == nullptr) {
          view.add_deleted_keys(change.key());
        } else {
          (*view.mutable_values())[change.key()] = change.after->value.value_or("");
        }
      }
      return changes_by_base_.emplace(base.id_, view.SerializeAsString()).first->second;
    }
  }
  return Whole();
}

std::shared_ptr<const std::string> View::Encoded(Encoder encode) const {
  const absl::MutexLock lock(&mutex_);
  std::shared_ptr<const std::string>& bytes = encodings_[encode];
  if (bytes == nullptr) bytes = std::make_shared<const std::string>(encode(*this));
  return bytes;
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
  for (auto slot = slots_.begin(); slot != slots_.end();) {
    const bool wanted =
        std::exchange(slot->second.used, false) || slot->second.view.use_count() > 1;
    if (wanted) {
      ++slot;
    } else {
      slots_.erase(slot++);
    }
  }
}

}  // namespace serin::config

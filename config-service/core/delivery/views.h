#pragma once

#include <array>
#include <memory>
#include <string>

#include "absl/base/call_once.h"
#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"

#include "common/model/resolution/directory.h"
#include "common/model/resolution/view.h"

namespace serin::config {

// One distinct answer. Each encoding is made when it is first wanted, and its bytes are shared by
// every client that gets it. Thread-safe.
class View {
 public:
  explicit View(Layers layers);

  const std::string& id() const { return id_; }
  const Layers& layers() const { return layers_; }
  // Its keys and values, which last as long as it does.
  const EntryRefs& entries() const;
  // Whether any of its releases has a secret. Marking a key changes this, but not the id.
  bool has_secrets() const;

  // About what it takes in memory: its releases, and two encodings of them.
  size_t bytes() const { return bytes_; }

  // When the latest of its releases was made.
  absl::Time publish_time() const;

  // What an adapter's `encode` makes of this view. It is called once, and must not call these.
  template <typename Bytes>
  std::shared_ptr<const Bytes> Encoded(Bytes (*encode)(const View&)) const {
    return std::static_pointer_cast<const Bytes>(
        Remember(reinterpret_cast<Encoder>(encode), "",
                 [&] { return std::make_shared<const Bytes>(encode(*this)); }));
  }
  // What `encode` makes of the step from `base` to this view. Slow clients can each be at a
  // different base, so past a few of those it is null, and they should get the whole view.
  template <typename Bytes>
  std::shared_ptr<const Bytes> EncodedSince(const View& base,
                                            Bytes (*encode)(const View& base, const View&)) const {
    return std::static_pointer_cast<const Bytes>(
        Remember(reinterpret_cast<Encoder>(encode), base.id_,
                 [&] { return std::make_shared<const Bytes>(encode(base, *this)); }));
  }

 private:
  using Encoder = void (*)();
  using Encoding = std::shared_ptr<const void>;

  Encoding Remember(Encoder encoder, const std::string& base_id,
                    absl::FunctionRef<Encoding()> encode) const;

  const Layers layers_;
  const std::string id_;
  const size_t bytes_;
  mutable absl::once_flag merging_;
  mutable Merged merged_;
  mutable absl::Mutex mutex_;
  // By the id of their base, which is empty for the whole view.
  mutable absl::flat_hash_map<Encoder, absl::flat_hash_map<std::string, Encoding>> encodings_
      ABSL_GUARDED_BY(mutex_);
};

// Gives all clients with the same layers the same View. Thread-safe.
class ViewCache {
 public:
  // Null for no layers.
  std::shared_ptr<const View> Get(const Layers& layers);

  // The view with this id, if it is `layers` with one of them a release behind. Otherwise null.
  std::shared_ptr<const View> FindPredecessor(const Layers& layers, const std::string& id);

  // Forgets the views that no stream holds and nobody has asked for since the last sweep.
  void Sweep();

 private:
  // A cached view keeps its releases alive, so their addresses cannot be reused.
  using Key = std::array<std::pair<const Release*, bool>, 4>;

  struct Slot {
    std::shared_ptr<const View> view;
    bool used = false;
  };

  absl::Mutex mutex_;
  absl::flat_hash_map<Key, Slot> slots_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::config

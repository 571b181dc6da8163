#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "grpcpp/support/slice.h"

#include "common/model/resolution/directory.h"

namespace serin::config {

// One distinct answer. Each encoding is made when it is first wanted, and its bytes are shared by
// every client that gets it. Thread-safe.
class View {
 public:
  explicit View(Layers layers);

  const std::string& id() const { return id_; }
  const Layers& layers() const { return layers_; }
  // Whether any of its releases has a secret. Marking a key changes this, but not the id.
  bool has_secrets() const;

  // About what it takes in memory: its releases, and two encodings of them.
  size_t bytes() const { return bytes_; }

  // When the latest of its releases was made.
  absl::Time publish_time() const;

  // Serialized serin.client.v1.View messages.
  grpc::Slice Whole() const;
  grpc::Slice ChangesSince(const View& base) const;

  // What `encode` makes of this view, for another protocol.
  using Encoder = std::string (*)(const View&);
  std::shared_ptr<const std::string> Encoded(Encoder encode) const;

 private:
  const Layers layers_;
  const std::string id_;
  const size_t bytes_;
  mutable absl::Mutex mutex_;
  mutable std::optional<grpc::Slice> whole_ ABSL_GUARDED_BY(mutex_);
  mutable absl::flat_hash_map<std::string, grpc::Slice> changes_by_base_ ABSL_GUARDED_BY(mutex_);
  mutable absl::flat_hash_map<Encoder, std::shared_ptr<const std::string>> encodings_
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

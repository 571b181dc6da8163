#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"

#include "common/base/macros.h"
#include "config-service/core/replica/log_cursor.h"
#include "config-service/core/replica/source.h"
#include "config-service/core/replica/state.h"

namespace serin::config {

// One stream of an environment's change log, in memory. Any thread may read; one thread syncs.
class Mirror {
 public:
  virtual ~Mirror() = default;

  // Unset until the first sync, and while it is withheld. Nobody is served then.
  virtual std::optional<int64_t> revision() const = 0;
  virtual void set_withheld(bool withheld) = 0;
  virtual const LogCursor& cursor() const = 0;
  const Id& environment() const { return cursor().environment(); }

  // Catches up with the snapshot that `tx` sees, in one step, and returns whom that concerns. With
  // `from_scratch` it does not trust its position, and compares the whole log with what it holds.
  virtual absl::StatusOr<Topics> Sync(db::Transaction& tx, bool from_scratch) = 0;

  // Both are for the syncing thread. Restore stands in for the first sync, and the next one must be
  // from scratch.
  virtual Image TakeImage() const = 0;
  virtual absl::StatusOr<Topics> Restore(const LogCursor::Step& whole_log, Source& source) = 0;
};

// A mirror whose state is a `Held`, which has a `revision`.
template <typename Held>
class ReplicaOf final : public Mirror {
 public:
  // Changes the state, quickly and without failing, and says whom that concerns.
  using Update = std::function<void(Held&, Topics&)>;

  // Applies one group of the change log, in two steps: `prepare` does whatever is slow or can fail
  // while clients go on reading, and its Update runs under the replica's lock.
  struct Processor {
    const char* group;
    // Is given at least one entry.
    absl::StatusOr<Update> (*prepare)(Source& source, std::vector<changelog::Entry> entries,
                                      const Held& state);
    // For one that asks its source: adds the answers to an image.
    void (*keep)(const Held& state, Image& image) = nullptr;
  };

  // The processors' groups are of one stream, and their updates run in this order.
  ReplicaOf(Id environment, std::vector<Processor> processors)
      : cursor_(std::move(environment), changelog::StreamOf(processors.at(0).group)),
        processors_(std::move(processors)) {}

  // Calls `reader` with the state at one revision. It holds up syncs, so it should only take
  // pointers to what it needs.
  template <typename Reader>
  auto Read(Reader&& reader) const {
    const absl::ReaderMutexLock lock(&mutex_);
    return std::forward<Reader>(reader)(state_);
  }

  std::optional<int64_t> revision() const override {
    const absl::ReaderMutexLock lock(&mutex_);
    return loaded_ && !withheld_ ? std::optional(state_.revision) : std::nullopt;
  }

  void set_withheld(bool withheld) override {
    const absl::MutexLock lock(&mutex_);
    withheld_ = withheld;
  }

  const LogCursor& cursor() const override { return cursor_; }

  absl::StatusOr<Topics> Sync(db::Transaction& tx, bool from_scratch) override {
    ASSIGN_OR_RETURN(const std::optional<LogCursor::Step> step, cursor_.Next(tx, from_scratch));
    if (!step) return Topics();
    DatabaseSource database(tx);
    return Apply(*step, database);
  }

  Image TakeImage() const override {
    Image image{state_.revision,     cursor_.head().epoch,
                cursor_.seen(),      cursor_.head().environment_id,
                cursor_.Applied(),   cursor_.LostEntries(),
                cursor_.lost_since()};
    for (const Processor& processor : processors_) {
      if (processor.keep != nullptr) processor.keep(state_, image);
    }
    return image;
  }

  absl::StatusOr<Topics> Restore(const LogCursor::Step& whole_log, Source& source) override {
    return Apply(whole_log, source);
  }

 private:
  absl::StatusOr<Topics> Apply(const LogCursor::Step& step, Source& source) {
    Topics topics;
    // A group without a processor comes from a newer admin service, and is passed over.
    std::vector<Update> updates;
    for (const Processor& processor : processors_) {
      std::vector<changelog::Entry> its_own;
      std::ranges::copy_if(step.entries, std::back_inserter(its_own),
                           [&](const changelog::Entry& e) { return e.group == processor.group; });
      if (its_own.empty()) continue;
      ASSIGN_OR_RETURN(updates.emplace_back(),
                       processor.prepare(source, std::move(its_own), state_));
    }
    {
      const absl::MutexLock lock(&mutex_);
      for (const Update& update : updates) update(state_, topics);
      state_.revision = step.revision;
      loaded_ = true;
    }
    cursor_.Advance(step);
    return topics;
  }

  LogCursor cursor_;
  const std::vector<Processor> processors_;

  // The syncing thread is the only writer, so it may read without the lock.
  mutable absl::Mutex mutex_;
  Held state_;
  bool loaded_ ABSL_GUARDED_BY(mutex_) = false;
  bool withheld_ ABSL_GUARDED_BY(mutex_) = false;
};

// An environment's published configuration.
using Replica = ReplicaOf<State>;

// Defined in processors.cc.
std::vector<Replica::Processor> ConfigProcessors();

}  // namespace serin::config

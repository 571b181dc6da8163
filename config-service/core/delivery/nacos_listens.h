#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "config-service/core/delivery/delivery.h"
#include "config-service/core/delivery/nacos_interests.h"
#include "config-service/core/delivery/nacos_sessions.h"

namespace serin::config {

// The configs that a Nacos client listens for, over one connection or in one long poll, and which
// of them it must be told to read again. Names are kept as the client spells them. Not thread-safe.
//
// Such a client shows no revision, only the MD5 of what it holds. One that is unknown here may be
// of a later release than this replica's. That listen is **in doubt**, and its client is told
// nothing until the replica has checked the database, so that moving never takes a client back in
// time.
class NacosListens {
 public:
  using Name = nacos::ConfigName;

  struct Entry {
    Name name;
    std::string md5;
  };

  enum class Transport : uint8_t { kConnection, kPoll };

  NacosListens(Delivery& delivery, Transport transport);

  // Has `watcher` woken by changes to these too. Returns those that the client should read. A name
  // that it may not read stays silent until it may; only if that goes for all does the call fail.
  absl::StatusOr<std::vector<Name>> Add(const std::shared_ptr<Watcher>& watcher,
                                        const std::shared_ptr<const NacosRequester>& requester,
                                        const std::vector<Entry>& entries);
  void Remove(const std::vector<Name>& names);

  // Returns the names that have changed since the client was last told.
  std::vector<Name> News(const std::shared_ptr<Watcher>& watcher, const Topics& changed);
  // Those that it was told of a while ago, and has not read. Call it about once a second.
  std::vector<Name> Overdue();

  // If any listen is in doubt, returns what to pass to Checked after Delivery::CheckDatabase.
  std::optional<uint64_t> Doubts() const;
  void Checked(uint64_t doubts);

  // A read over the same connection. The view is null if nothing is published.
  absl::StatusOr<std::shared_ptr<const View>> Read(NacosRequester requester, const Name& name);

  // Each stops the watching. Without an `ending`, a poll's client is expected at another replica.
  void EndConnection(const std::shared_ptr<Watcher>& watcher, NacosSessions::Ending ending);
  void EndPoll(const std::shared_ptr<Watcher>& watcher, std::optional<PollEnding> ending);

 private:
  struct Listen {
    std::shared_ptr<const NacosRequester> requester;
    // Of the text that the client has, and of the last that it was told of.
    std::string held_md5;
    std::string told_md5;
    // The number of the call that put it in doubt, or 0.
    uint64_t doubt = 0;
    absl::Time remind_time = absl::InfiniteFuture();
    absl::Duration remind_gap;
    absl::Status refusal;
    std::string poll_key;
  };

  // A read that no listen has followed yet.
  struct Unwatched {
    NacosLookup found;
    absl::Time time;
  };

  // Looks the name up again. Returns whether the client should be told.
  bool Review(const std::shared_ptr<Watcher>& watcher, const Name& name, Listen& listen);
  void Track(const Name& name, Listen& listen, const NacosLookup& found, bool is_held);
  void TrackUnwatched(absl::Time before);

  Delivery& delivery_;
  const Transport transport_;
  NacosSessions sessions_;
  NacosInterests<Name> interests_;
  std::map<Name, Listen> listens_;
  std::map<Name, Unwatched> unwatched_;
  bool may_be_overdue_ = false;
  // How many calls have added listens, the last that raised a doubt, and the last that is settled.
  uint64_t calls_ = 0;
  uint64_t doubted_ = 0;
  uint64_t checked_ = 0;
};

}  // namespace serin::config

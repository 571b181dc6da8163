#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/model/id.h"

// The change log: how the admin service tells config replicas what to serve.
//
// An entry holds the whole state of its key, and the log keeps only the latest entry for each key.
// So the entries after a revision, read in one snapshot, lead from that revision to the head; the
// entries after 0 are a full snapshot; and the log grows with live data, not with history.
namespace serin::changelog {

// The groups of entries. serin/internal/v1/change_log.proto gives their keys and data.
inline constexpr const char* kReleases = "releases";
inline constexpr const char* kPublicNamespaces = "public_namespaces";
inline constexpr const char* kAccessKeys = "access_keys";
inline constexpr const char* kSettings = "settings";
// Bindings and users for Nacos's clients: see nacos.proto.
inline constexpr const char* kNacos = "nacos";
// Has no data. It is the log's last entry when the revision jumps past those that a restore lost.
inline constexpr const char* kLeap = "leap";

// The registry's groups. registry.proto gives their keys and data.
inline constexpr const char* kServiceMetadata = "service_metadata";
inline constexpr const char* kInstances = "instances";
inline constexpr const char* kInstanceMetadata = "instance_metadata";

// Each environment has a log for each stream, with revisions of its own, so that instances that
// come and go never delay a rollback.
enum class Stream : uint8_t { kConfig, kRegistry };

Stream StreamOf(absl::string_view group);
const char* NameOf(Stream stream);

// Each append notifies its stream's channel, with the environment's row id as the payload.
const char* ChannelOf(Stream stream);

struct Entry {
  std::string group;
  std::string key;
  // Unset if the operation was to delete the key.
  std::optional<std::string> data;
  int64_t revision = 0;
  // The id of the request that wrote the entry, for log lines. May be empty.
  std::string request_id;
  // The epoch of the write. The log does not store it; a replica fills it in for Stream::kConfig.
  std::string epoch;
};

// The latest position of one environment's log.
struct Head {
  int64_t environment_id = 0;
  int64_t revision = 0;
  // Differs whenever the database may have gone back in time, whatever the revision says.
  std::string epoch;
  // Deletions up to this revision are no longer in the log. A reader behind it must start afresh.
  int64_t trimmed_revision = 0;
  // The last epoch in which config replicas have reported what the log has lost, if anything.
  std::string checked_epoch;

  // Whether the tables have been filled from a dump since `checked_epoch`.
  bool is_unchecked_copy() const;
};

// Gives a new environment its revision counters and its first epoch.
absl::Status Begin(db::Transaction& tx, int64_t environment_id);

// Writes `entries`, which must be of one stream and have different keys, under the next revision,
// and returns that. It locks the counter until the commit, so revisions have no gaps and follow
// commit order: call it last.
absl::StatusOr<int64_t> Append(db::Transaction& tx, int64_t environment_id,
                               const std::vector<Entry>& entries,
                               const std::string& request_id = "");

// Drops the registry's deletions from before `revision`, which must not be past the head. Instances
// come and go under ever new keys, so these would pile up. The head's entry stays, since that is
// how a replica knows a whole log from a half-restored one.
absl::Status TrimRegistry(db::Transaction& tx, int64_t environment_id, int64_t revision);

// NOT_FOUND if there is no such environment.
absl::StatusOr<Head> ReadHead(db::Transaction& tx, const Id& environment, Stream stream);

// The entries after `revision`, oldest first.
absl::StatusOr<std::vector<Entry>> ReadAfter(db::Transaction& tx, int64_t environment_id,
                                             Stream stream, int64_t revision);

absl::StatusOr<std::vector<Entry>> ReadKeys(db::Transaction& tx, int64_t environment_id,
                                            const char* group,
                                            const std::vector<std::string>& keys);

}  // namespace serin::changelog

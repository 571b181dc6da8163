#include "config-service/core/replica/snapshot_file.h"

#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"
#include "common/base/quote.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/secrets/key_file.h"
#include "serin/internal/v1/snapshot.pb.h"

namespace serin::config {
namespace {

using internal::v1::Snapshot;

constexpr int kSnapshotFormat = 1;
constexpr absl::string_view kSealContext = "snapshot";

class SnapshotSource final : public Source {
 public:
  explicit SnapshotSource(const Snapshot& snapshot) : snapshot_(snapshot) {}

  absl::StatusOr<std::vector<std::optional<ServedNamespace>>> Namespaces(
      const std::vector<changelog::Entry>& entries, const Directory& /*known*/) override {
    return changelog::DecodeReleases(changelog::ReleasesIn(snapshot_), entries);
  }

  absl::StatusOr<std::string> SecretOfAccessKey(const std::string& id) override {
    if (snapshot_.access_keys().contains(id)) return snapshot_.access_keys().at(id);
    return absl::DataLossError("it lacks the access key " + id);
  }

 private:
  const Snapshot& snapshot_;
};

absl::StatusOr<Snapshot> SnapshotIn(const std::string& bytes) {
  absl::Status damaged = absl::DataLossError("it is damaged");
  internal::v1::SnapshotFile file;
  if (!file.ParseFromString(bytes)) return damaged;
  if (file.format() > kSnapshotFormat) return absl::DataLossError("a newer Serin wrote it");
  if (file.body_sha256() != crypto::Sha256(file.body())) return damaged;
  ASSIGN_OR_RETURN(const std::string body,
                   secrets::Unseal(file.key_id(), kSealContext, file.body()));
  Snapshot snapshot;
  if (!snapshot.ParseFromString(body)) return damaged;
  return snapshot;
}

}  // namespace

std::string SnapshotSubject(const LogCursor& cursor) {
  return absl::StrCat(cursor.environment().key(), ".", changelog::NameOf(cursor.stream()));
}

absl::StatusOr<std::string> EncodeSnapshot(const Image& image, const std::string& subject,
                                           const std::string& key_id) {
  Snapshot snapshot;
  snapshot.set_subject(subject);
  snapshot.set_revision(image.revision);
  snapshot.set_epoch(image.epoch);
  snapshot.mutable_seen()->insert(image.seen.ends().begin(), image.seen.ends().end());
  snapshot.set_environment_id(image.environment_id);
  for (const auto& entry : image.entries) *snapshot.add_entries() = changelog::ToSnapshot(entry);
  for (const auto& entry : image.lost) *snapshot.add_lost() = changelog::ToSnapshot(entry);
  snapshot.set_lost_since(image.lost_since);
  for (const auto& release : image.releases)
    *snapshot.add_releases() = changelog::ToSnapshot(*release);
  snapshot.mutable_access_keys()->insert(image.access_key_secrets.begin(),
                                         image.access_key_secrets.end());
  // Protobuf reads nothing of 2 GiB or more.
  constexpr size_t kLargestSnapshot = size_t{2'000} << 20;
  if (snapshot.ByteSizeLong() > kLargestSnapshot)
    return absl::OutOfRangeError("it would be over 2,000 MiB");

  internal::v1::SnapshotFile file;
  file.set_format(kSnapshotFormat);
  file.set_key_id(key_id);
  ASSIGN_OR_RETURN(*file.mutable_body(),
                   secrets::Seal(key_id, kSealContext, snapshot.SerializeAsString()));
  file.set_body_sha256(crypto::Sha256(file.body()));
  return file.SerializeAsString();
}

absl::StatusOr<Topics> RestoreSnapshot(const std::string& bytes, Mirror& replica) {
  ASSIGN_OR_RETURN(const Snapshot snapshot, SnapshotIn(bytes));
  if (snapshot.subject() != SnapshotSubject(replica.cursor())) {
    return absl::DataLossError(absl::StrCat("it is of ", Quote(snapshot.subject())));
  }
  LogCursor::Step whole_log{
      .head = {snapshot.environment_id(), snapshot.revision(), snapshot.epoch()},
      .revision = snapshot.revision(),
      .lost_since = snapshot.lost_since(),
      .compared = true,
      .seen = changelog::History(snapshot.seen())};
  // The first release's snapshots name no epochs.
  if (snapshot.seen().empty()) whole_log.seen.Add(changelog::Version{"", snapshot.revision()});
  for (const Snapshot::Entry& entry : snapshot.lost())
    whole_log.lost.emplace(entry.group(), entry.key());
  for (const Snapshot::Entry& entry : snapshot.entries()) {
    whole_log.entries.push_back(changelog::FromSnapshot(entry));
  }
  SnapshotSource source(snapshot);
  return replica.Restore(whole_log, source);
}

}  // namespace serin::config

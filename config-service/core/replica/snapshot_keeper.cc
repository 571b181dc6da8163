#include "config-service/core/replica/snapshot_keeper.h"

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/base/files.h"
#include "common/base/runtime/log.h"
#include "common/base/runtime/metrics.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"
#include "config-service/core/replica/snapshot_file.h"

namespace serin::config {

SnapshotKeeper::SnapshotKeeper(Mirror& replica, const std::filesystem::path& directory)
    : replica_(replica),
      subject_(SnapshotSubject(replica.cursor())),
      path_(directory / (subject_ + ".snapshot")),
      withheld_mark_(directory / (subject_ + ".withheld")) {}

absl::Status SnapshotKeeper::Restore() {
  const absl::StatusOr<std::string> bytes = files::ReadFile(path_);
  const absl::Status status =
      bytes.ok() ? RestoreSnapshot(*bytes, replica_).status() : bytes.status();
  is_unread_ = !status.ok() && files::Exists(path_);
  LOG_IF(WARNING, is_unread_) << "cannot read the snapshot " << files::QuotePath(path_) << ": "
                              << status.message();
  return status;
}

void SnapshotKeeper::SetAside() {
  // Correcting a wrong key file leaves another, which must not replace the one before.
  std::filesystem::path aside;
  for (int n = 1; aside.empty() || files::Exists(aside); ++n)
    aside = absl::StrCat(path_.native(), ".unread.", n);
  const absl::Status moved = files::RenameDurably(path_, aside);
  LOG(WARNING) << (moved.ok() ? "the snapshot that was not read is now " + files::QuotePath(aside)
                              : std::string(moved.message()));
}

void SnapshotKeeper::Update() {
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    Finish();
  if (!writing_.valid() && absl::Now() >= last_.rested_time) Begin();
}

void SnapshotKeeper::Flush() {
  Finish();
  Begin();
  Finish();
}

void SnapshotKeeper::Withhold() {
  Finish();
  last_.version = {};
  if (is_withheld()) return;
  const absl::Status marked = files::WritePrivateFile(withheld_mark_, "");
  LOG_IF_EVERY_N(WARNING, !marked.ok(), 300) << "cannot mark the snapshot: " << marked.message();
}

bool SnapshotKeeper::is_withheld() const { return files::Exists(withheld_mark_); }

void SnapshotKeeper::Begin() {
  // The newest key, so that the file is still of use once a rotation has removed the others.
  const absl::StatusOr<std::vector<std::string>> ids = secrets::KeyIds();
  const Version version(
      replica_.cursor().steps(),
      ids.ok() ? secrets::IdFor(ids->back(), replica_.cursor().environment()) : "");
  if (!replica_.revision() || (version == last_.version && last_.status.ok())) return;
  if (std::exchange(is_unread_, false)) SetAside();
  writing_ = std::async(std::launch::async, [this, version, has_key = ids.status(),
                                             image = replica_.TakeImage()] {
    const absl::Time start = absl::Now();
    const absl::StatusOr<std::string> bytes =
        has_key.ok() ? EncodeSnapshot(image, subject_, version.second) : has_key;
    const absl::Status status =
        bytes.ok() ? files::WritePrivateFile(path_, *bytes) : bytes.status();
    if (std::error_code ignored; status.ok()) std::filesystem::remove(withheld_mark_, ignored);
    // However large the environment and however often it changes, this takes a twentieth of a core.
    return Written{version, status, start + std::max(absl::Seconds(1), (absl::Now() - start) * 20)};
  });
}

void SnapshotKeeper::Finish() {
  if (!writing_.valid()) return;
  const Written written = writing_.get();
  LOG_IF(WARNING, !written.status.ok() && written.status != last_.status)
      << "cannot write the snapshot: " << written.status.message();
  metrics::Gauge("serin_snapshot_failing", "1 if the last write of the snapshot failed",
                 {{"stream", changelog::NameOf(replica_.cursor().stream())}})
      .Set(written.status.ok() ? 0 : 1);
  last_ = written;
}

}  // namespace serin::config

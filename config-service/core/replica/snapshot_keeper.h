#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <utility>

#include "absl/time/time.h"

#include "config-service/core/replica/replica.h"

namespace serin::config {

// Keeps a replica's snapshot on disk. For the syncing thread, which it never makes wait for the
// disk until Flush or Withhold.
class SnapshotKeeper {
 public:
  SnapshotKeeper(Mirror& replica, const std::filesystem::path& directory);

  // Loads the replica from the file. One that cannot be read is set aside before the first write:
  // the cause may be a wrong key file.
  absl::Status Restore();
  const std::filesystem::path& path() const { return path_; }

  // Begins a write, if the file is out of date and the last write has had its rest.
  void Update();
  // Returns once the file is up to date, or has failed to be.
  void Flush();
  // Marks the file as not to be served, until it is written again. It stays, since it may be the
  // only record of something that a restored database has lost.
  void Withhold();
  bool is_withheld() const;

 private:
  // The cursor's steps and the key's id.
  using Version = std::pair<int64_t, std::string>;

  struct Written {
    Version version;
    absl::Status status;
    absl::Time rested_time;
  };

  void SetAside();
  void Begin();
  void Finish();

  Mirror& replica_;
  const std::string subject_;
  const std::filesystem::path path_;
  const std::filesystem::path withheld_mark_;
  bool is_unread_ = false;
  Written last_;
  std::future<Written> writing_;
};

}  // namespace serin::config

#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "config-service/replica/replica.h"

namespace serin::config {

// Keeps a replica's snapshot on disk. For the syncing thread, which it never makes wait for the
// disk until Flush or Discard.
class SnapshotKeeper {
 public:
  SnapshotKeeper(Mirror& replica, const std::filesystem::path& directory);

  // Loads the replica from the file.
  absl::Status Restore();
  const std::filesystem::path& path() const { return path_; }

  // Begins a write, if the file is out of date and the last write has had its rest.
  void Update();
  // Returns once the file is up to date, or has failed to be.
  void Flush();
  // Deletes the file, until the replica serves again.
  void Discard();

 private:
  // The cursor's steps and the key's id.
  using Version = std::pair<int64_t, std::string>;

  struct Written {
    Version version;
    absl::Status status;
    absl::Time rested_time;
  };

  void Begin();
  void Finish();

  Mirror& replica_;
  const std::string subject_;
  const std::filesystem::path path_;
  Written last_;
  std::future<Written> writing_;
};

}  // namespace serin::config

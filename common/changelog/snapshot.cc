#include "common/changelog/snapshot.h"

namespace serin::changelog {

using internal::v1::Snapshot;

Snapshot::Entry ToSnapshot(const Entry& entry) {
  Snapshot::Entry stored;
  stored.set_group(entry.group);
  stored.set_key(entry.key);
  if (entry.data) stored.set_data(*entry.data);
  stored.set_revision(entry.revision);
  stored.set_epoch(entry.epoch);
  return stored;
}

Snapshot::Release ToSnapshot(const Release& release) {
  Snapshot::Release stored;
  stored.set_uid(release.uid);
  stored.set_number(release.number);
  stored.set_create_time_micros(absl::ToUnixMicros(release.create_time));
  for (const serin::Entry& entry : release.content) {
    Snapshot::Value& value = *stored.add_values();
    value.set_key(entry.key);
    if (entry.value) value.set_value(*entry.value);
    value.set_id(entry.id);
    value.set_base_release(entry.base_release);
    value.set_secret(entry.secret);
    for (const auto& [path, stamp] : entry.secret_paths)
      (*value.mutable_secret_paths()->mutable_stamps())[path] = stamp;
  }
  return stored;
}

Entry FromSnapshot(const Snapshot::Entry& stored) {
  return {.group = stored.group(),
          .key = stored.key(),
          .data = stored.has_data() ? std::optional(stored.data()) : std::nullopt,
          .revision = stored.revision(),
          .epoch = stored.epoch()};
}

ReleasesByUid ReleasesIn(const Snapshot& snapshot) {
  ReleasesByUid releases;
  for (const Snapshot::Release& stored : snapshot.releases()) {
    StoredRelease& release = releases[stored.uid()] = {
        stored.number(), absl::FromUnixMicros(stored.create_time_micros())};
    for (const Snapshot::Value& value : stored.values()) {
      const auto& stamps = value.secret_paths().stamps();
      release.content.push_back({value.key(),
                                 value.has_value() ? std::optional(value.value()) : std::nullopt,
                                 value.id(),
                                 value.base_release(),
                                 value.secret(),
                                 {stamps.begin(), stamps.end()}});
    }
  }
  return releases;
}

}  // namespace serin::changelog

#pragma once

#include "common/changelog/log.h"
#include "common/changelog/release_reader.h"
#include "common/model/resolution/directory.h"
#include "serin/internal/v1/snapshot.pb.h"

// Conversions to and from a Snapshot, which carries entries and releases outside the database.
namespace serin::changelog {

internal::v1::Snapshot::Entry ToSnapshot(const Entry& entry);
internal::v1::Snapshot::Release ToSnapshot(const Release& release);

Entry FromSnapshot(const internal::v1::Snapshot::Entry& stored);
ReleasesByUid ReleasesIn(const internal::v1::Snapshot& snapshot);

}  // namespace serin::changelog

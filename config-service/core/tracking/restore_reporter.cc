#include "config-service/core/tracking/restore_reporter.h"

#include <utility>

#include "google/protobuf/empty.pb.h"

#include "common/base/runtime/log.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/model/limits.h"
#include "serin/internal/v1/change_log.pb.h"
#include "serin/internal/v1/config.pb.h"

namespace serin::config {
namespace {

constexpr absl::Duration kPauseBeforeReportingAgain = absl::Milliseconds(250);
constexpr absl::Duration kLongestHandOver = absl::Seconds(30);

using ReleaseIndex = absl::flat_hash_map<absl::string_view, const Release*>;

absl::StatusOr<internal::v1::Snapshot> ContentOf(const changelog::Entry& entry, const Image& image,
                                                 const ReleaseIndex& releases) {
  internal::v1::Snapshot content;
  *content.add_entries() = changelog::ToSnapshot(entry);
  if (entry.group == changelog::kReleases) {
    ASSIGN_OR_RETURN(const auto served, changelog::DataOf<internal::v1::ServedNamespace>(entry));
    const auto add = [&](const std::string& uid) {
      if (!uid.empty()) *content.add_releases() = changelog::ToSnapshot(*releases.at(uid));
    };
    add(served.release_uid());
    for (const auto& branch : served.branches()) add(branch.release_uid());
  } else if (entry.group == changelog::kAccessKeys) {
    ASSIGN_OR_RETURN(const auto listed, changelog::DataOf<internal::v1::AccessKeys>(entry));
    for (const auto& key : listed.keys()) {
      (*content.mutable_access_keys())[key.id()] = image.access_key_secrets.at(key.id());
    }
  }
  return content;
}

// A namespace with all its branches can be larger than a request may be.
absl::Status HandOver(const rpc::Channel& admin, const Id& environment,
                      internal::v1::Snapshot content) {
  constexpr size_t kBytesPerPart = 12 * limits::kMiB;
  google::protobuf::RepeatedPtrField<internal::v1::Snapshot::Release> releases;
  releases.Swap(content.mutable_releases());
  auto next = releases.begin();
  do {
    internal::v1::ReturnLostEntryRequest request;
    request.set_environment(environment.str());
    *request.mutable_content() = content;
    while (next != releases.end() && request.ByteSizeLong() < kBytesPerPart)
      *request.mutable_content()->add_releases() = std::move(*next++);
    request.set_more_follows(next != releases.end());
    RETURN_IF_ERROR(admin.Call<google::protobuf::Empty>(request, kLongestHandOver).status());
  } while (next != releases.end());
  return absl::OkStatus();
}

}  // namespace

RestoreReporter::RestoreReporter(const rpc::Channel& admin, Id environment)
    : admin_(admin), environment_(std::move(environment)), thread_([this] { Run(); }) {}

RestoreReporter::~RestoreReporter() {
  const absl::MutexLock lock(&mutex_);
  stopping_ = true;
}

void RestoreReporter::Offer(Comparison comparison) {
  const absl::MutexLock lock(&mutex_);
  offered_ = std::move(comparison);
}

void RestoreReporter::Run() {
  std::optional<Comparison> due;
  for (absl::Status last;;) {
    {
      const absl::MutexLock lock(&mutex_);
      mutex_.AwaitWithTimeout(absl::Condition(this, &RestoreReporter::HasNews),
                              due ? kPauseBeforeReportingAgain : absl::InfiniteDuration());
      if (stopping_) return;
      if (offered_) due = std::exchange(offered_, std::nullopt);
    }
    if (!due) continue;
    const absl::Status status = Send(*due);
    LOG_IF(WARNING, !status.ok() && status.code() != last.code())
        << "cannot tell the admin service how the database compares: " << status.message();
    last = status;
    if (status.ok()) due.reset();
  }
}

absl::Status RestoreReporter::Send(const Comparison& comparison) const {
  const std::vector<changelog::Entry>& entries = comparison.lost.entries;
  internal::v1::ReportComparisonRequest report;
  report.set_environment(environment_.str());
  report.set_epoch(comparison.epoch);
  report.set_is_witness(comparison.is_witness);
  report.set_revision(comparison.revision);
  report.set_lost_since(comparison.lost.lost_since);
  report.mutable_seen()->insert(comparison.seen.ends().begin(), comparison.seen.ends().end());
  for (const changelog::Entry& entry : entries) {
    *report.add_lost() = changelog::ToSnapshot(
        changelog::Entry{entry.group, entry.key, {}, entry.revision, {}, entry.epoch});
  }
  ASSIGN_OR_RETURN(const auto response,
                   admin_.Call<internal::v1::ReportComparisonResponse>(report, kLongestHandOver));

  ReleaseIndex releases;
  for (const auto& release : comparison.lost.releases) releases[release->uid] = release.get();
  // One that fails keeps no other from being handed over.
  absl::Status status;
  for (const int index : response.wanted()) {
    ASSIGN_OR_RETURN(auto content, ContentOf(entries.at(index), comparison.lost, releases));
    status.Update(HandOver(admin_, environment_, std::move(content)));
    const absl::MutexLock lock(&mutex_);
    if (HasNews()) return absl::CancelledError("there is a later comparison");
  }
  return status;
}

}  // namespace serin::config

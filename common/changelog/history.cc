#include "common/changelog/history.h"

#include <algorithm>
#include <iterator>

#include "common/base/macros.h"

namespace serin::changelog {

bool History::Includes(const Version& version) const {
  const auto end = ends_.find(version.epoch);
  return end != ends_.end() && version.revision <= end->second;
}

bool History::Includes(const History& other) const {
  return std::ranges::all_of(
      other.ends_, [this](const auto& end) { return Includes(Version{end.first, end.second}); });
}

void History::Add(const Version& version) {
  int64_t& end = ends_[version.epoch];
  end = std::max(end, version.revision);
}

void History::Add(const History& other) {
  for (const auto& [epoch, revision] : other.ends_) Add(Version{epoch, revision});
}

std::string Lineage::EpochOf(int64_t revision) const {
  const auto next = std::ranges::lower_bound(epochs, revision, {}, &Epoch::start_revision);
  return next == epochs.begin() ? "" : std::prev(next)->name;
}

absl::StatusOr<Lineage> ReadLineage(db::Transaction& tx, const Head& head) {
  constexpr absl::string_view kSql =
      "SELECT epoch, start_revision FROM epochs WHERE environment_id = $1 ORDER BY id";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {head.environment_id}));
  Lineage lineage;
  std::vector<Lineage::Epoch>& epochs = lineage.epochs;
  for (const db::Row& row : rows) epochs.push_back({row.Text("epoch"), row.Int("start_revision")});
  // The admin service may have yet to notice the current epoch, and writes nothing until it has.
  if (epochs.empty() || epochs.back().name != head.epoch)
    epochs.push_back({head.epoch, head.revision});

  std::string before;
  for (const Lineage::Epoch& epoch : epochs) {
    lineage.history.Add(Version{before, epoch.start_revision});
    before = epoch.name;
  }
  lineage.history.Add(Version{head.epoch, head.revision});
  return lineage;
}

absl::StatusOr<std::vector<RestoreReport>> ReadRestoreReports(db::Transaction& tx,
                                                              int64_t environment_id) {
  constexpr absl::string_view kSql =
      "SELECT epoch, heard_revision, revision FROM restore_reports WHERE environment_id = $1";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id}));
  std::vector<RestoreReport> reports;
  for (const db::Row& row : rows)
    reports.push_back({{row.Text("epoch"), row.Int("heard_revision")}, row.Int("revision")});
  return reports;
}

History ReportedHistory(const std::vector<RestoreReport>& reports) {
  History heard;
  for (const RestoreReport& report : reports) heard.Add(report.heard);
  return heard;
}

bool WasReportedBefore(const Version& version, int64_t revision,
                       const std::vector<RestoreReport>& reports) {
  return std::ranges::any_of(reports, [&](const RestoreReport& report) {
    return report.heard.epoch == version.epoch && report.heard.revision >= version.revision &&
           report.revision < revision;
  });
}

absl::StatusOr<std::map<GroupAndKey, Version>> ReadUndecided(db::Transaction& tx,
                                                             int64_t environment_id) {
  // The rows without a revision are of paused work.
  constexpr absl::string_view kSql = R"sql(
    SELECT entry_group, key, epoch, revision FROM restore_differences
    WHERE environment_id = $1 AND revision > 0)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id}));
  std::map<GroupAndKey, Version> undecided;
  for (const db::Row& row : rows)
    undecided[{row.Text("entry_group"), row.Text("key")}] = {row.Text("epoch"),
                                                             row.Int("revision")};
  return undecided;
}

}  // namespace serin::changelog

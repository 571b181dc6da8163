#include "client/migrate/apollo/served.h"

#include <set>

#include "common/apollo/json.h"
#include "common/apollo/release_message.h"
#include "common/apollo/rules.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::cli {
namespace {

constexpr absl::string_view kOfNamespace =
    " WHERE IsDeleted = 0 AND AppId = ? AND ClusterName = ? AND NamespaceName = ? ";

absl::StatusOr<v1::ImportedRelease> ReleaseIn(const MySqlRow& row) {
  v1::ImportedRelease release;
  release.set_id(row.Int("Id"));
  const auto entries = apollo::ParseConfigurations(row.Text("Configurations"));
  RETURN_IF_ERROR(Prefixed(absl::StrCat("release ", release.id()), entries.status()));
  for (const auto& [key, value] : *entries) {
    v1::Release::Entry& entry = *release.add_entries();
    entry.set_key(key);
    entry.set_value(value);
  }
  release.set_message(apollo::ReleaseMessage{row.Text("Name"), row.Text("Comment")}.Joined());
  release.set_author(row.Text("DataChange_CreatedBy"));
  *release.mutable_create_time() = row.Time("DataChange_CreatedTime");
  if (row.Flag("IsAbandoned")) {
    *release.mutable_withdraw_time() = row.Time("DataChange_LastTime");
    release.set_withdrawn_by(row.Text("DataChange_LastModifiedBy"));
  }
  return release;
}

absl::StatusOr<std::vector<MySqlRow>> CurrentRelease(const MySql& database,
                                                     const std::vector<std::string>& ids) {
  return database.Query(absl::StrCat("SELECT * FROM `Release`", kOfNamespace,
                                     "AND IsAbandoned = 0 ORDER BY Id DESC LIMIT 1"),
                        ids);
}

// The id of the oldest release that is within the limits.
absl::StatusOr<std::string> OldestToBring(const MySql& database, const ResourceName& ns,
                                          const std::vector<std::string>& ids,
                                          const ImportBatcher& batcher) {
  ASSIGN_OR_RETURN(
      const auto sizes,
      database.Query(
          absl::StrCat("SELECT Id, LENGTH(Configurations) AS Bytes FROM `Release`", kOfNamespace,
                       "ORDER BY Id DESC LIMIT ", limits::kMigratedReleases + 1),
          ids));
  size_t bytes = 0;
  for (size_t i = 0; i < sizes.size(); ++i) {
    bytes += sizes[i].Int("Bytes");
    if (i == 0 || (i < limits::kMigratedReleases && bytes <= limits::kMigratedReleaseBytes))
      continue;
    batcher.Warn(absl::StrCat(ns.target(), " has more history than fits, so only its last ", i,
                              " releases come"));
    return sizes[i - 1].Text("Id");
  }
  return "0";
}

// The keys that a branch's release overrides, even where the parent has the same value.
absl::StatusOr<std::set<std::string>> OwnKeysOf(const MySql& database, const ResourceName& branch,
                                                int64_t release) {
  const std::string sql = absl::StrCat("SELECT OperationContext FROM `ReleaseHistory`",
                                       kOfNamespace, "AND ReleaseId = ", release,
                                       " AND Operation IN (2, 5, 6) ORDER BY Id DESC LIMIT 1");
  ASSIGN_OR_RETURN(const auto rows,
                   database.Query(sql, {branch.app.str(), branch.cluster.str(), branch.ns.str()}));
  if (rows.empty()) return std::set<std::string>();
  // Without the list, Apollo too takes the keys that differ.
  const nlohmann::json context =
      apollo::ParseJson(rows.front().Text("OperationContext")).value_or(nullptr);
  const std::vector<std::string> keys = apollo::ObjectReader(context).Texts("branchReleaseKeys");
  return std::set(keys.begin(), keys.end());
}

// Apollo stores all that a branch's clients get, and Serin only how that differs from the parent.
void KeepOverrides(const v1::ImportedRelease& parent, const std::set<std::string>& own,
                   v1::ImportedBranch& branch) {
  absl::flat_hash_map<absl::string_view, absl::string_view> inherited;
  for (const v1::Release::Entry& entry : parent.entries()) inherited[entry.key()] = entry.value();
  google::protobuf::RepeatedPtrField<v1::Release::Entry> whole;
  whole.Swap(branch.mutable_release()->mutable_entries());
  for (const v1::Release::Entry& entry : whole) {
    const auto same = inherited.extract(entry.key());
    if (same.empty() || same.mapped() != entry.value() || own.contains(entry.key()))
      *branch.mutable_release()->add_entries() = entry;
  }
  std::set<std::string> drafted;
  for (const v1::Item& item : branch.draft().items()) drafted.insert(item.key());
  for (const v1::Release::Entry& entry : parent.entries()) {
    if (!inherited.contains(entry.key())) continue;
    v1::Release::Entry& deletion = *branch.mutable_release()->add_entries();
    deletion.set_key(entry.key());
    deletion.set_deleted(true);
    if (drafted.contains(entry.key())) continue;
    v1::Item& item = *branch.mutable_draft()->add_items();
    item.set_key(entry.key());
    item.set_deleted(true);
  }
}

absl::StatusOr<apollo::Rules> RulesOf(const MySqlRow& row, const ResourceName& branch,
                                      const ImportBatcher& batcher) {
  if (row.Text("Rules").empty()) return apollo::Rules();
  ASSIGN_OR_RETURN(const nlohmann::json items, apollo::ParseJson(row.Text("Rules")));
  ASSIGN_OR_RETURN(apollo::ReadRules read, apollo::RulesIn(items));
  if (!read.dropped.empty())
    batcher.Warn(absl::StrCat("the rules of ", branch.target(),
                              " lose what is no IP address: ", QuoteSome(read.dropped)));
  return std::move(read.rules);
}

}  // namespace

absl::Status ReadReleases(const MySql& database, const ResourceName& ns, bool with_history,
                          const ImportBatcher& batcher, v1::ImportedNamespace::Served& served) {
  std::vector<std::string> ids{ns.app.str(), ns.cluster.str(), ns.ns.str()};
  ASSIGN_OR_RETURN(std::vector<MySqlRow> rows, CurrentRelease(database, ids));
  if (rows.empty()) return absl::OkStatus();
  if (with_history) {
    ASSIGN_OR_RETURN(const std::string oldest, OldestToBring(database, ns, ids, batcher));
    const std::string sql = absl::StrCat("SELECT * FROM `Release`", kOfNamespace,
                                         "AND (Id >= ? OR Id = ?) ORDER BY Id");
    ids.insert(ids.end(), {oldest, rows.front().Text("Id")});
    ASSIGN_OR_RETURN(rows, database.Query(sql, ids));
  }
  for (const MySqlRow& row : rows) {
    ASSIGN_OR_RETURN(*served.add_releases(), ReleaseIn(row));
  }
  return absl::OkStatus();
}

absl::Status ReadBranch(const MySql& database, const ResourceName& branch, v1::Draft draft,
                        const ImportBatcher& batcher, v1::ImportedNamespace::Served& served) {
  constexpr int kActive = 1;
  ASSIGN_OR_RETURN(const auto rules,
                   database.Query(absl::StrCat("SELECT * FROM `GrayReleaseRule`", kOfNamespace,
                                               "AND BranchName = ? ORDER BY Id DESC LIMIT 1"),
                                  {branch.app.str(), branch.cluster.str(), branch.ns.str(),
                                   branch.branch.str()}));
  if (!rules.empty() && rules.front().Int("BranchStatus") != kActive) return absl::OkStatus();
  v1::ImportedBranch imported;
  imported.set_id(branch.branch.str());
  *imported.mutable_draft() = std::move(draft);
  if (!rules.empty()) {
    absl::StatusOr<apollo::Rules> read = RulesOf(rules.front(), branch, batcher);
    RETURN_IF_ERROR(Prefixed("its gray rules", read.status()));
    *imported.mutable_rules() = *std::move(read);
  }
  ASSIGN_OR_RETURN(
      const auto current,
      CurrentRelease(database, {branch.app.str(), branch.branch.str(), branch.ns.str()}));
  if (!current.empty()) {
    ASSIGN_OR_RETURN(*imported.mutable_release(), ReleaseIn(current.front()));
    ASSIGN_OR_RETURN(const auto own, OwnKeysOf(database, branch, imported.release().id()));
    const v1::ImportedRelease* parent = &v1::ImportedRelease::default_instance();
    for (const v1::ImportedRelease& release : served.releases()) {
      if (!release.has_withdraw_time()) parent = &release;
    }
    KeepOverrides(*parent, own, imported);
  }
  *served.mutable_branch() = std::move(imported);
  return absl::OkStatus();
}

}  // namespace serin::cli

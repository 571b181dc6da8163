#include "admin-service/config/drafts/writers.h"

#include <algorithm>
#include <utility>

#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/changelog/release_reader.h"
#include "common/model/files/layering.h"
#include "common/model/files/secret_paths.h"

namespace serin::admin {
namespace {

// Each must be parsed. A key that is older than these counts as written with the oldest.
constexpr int64_t kMostVersions = 32;

class FileWriters {
 public:
  FileWriters(db::Transaction& tx, const Namespace& ns, const Entry& file)
      : tx_(tx), ns_(ns), file_(file) {}

  absl::StatusOr<Writers> Find(FileKeys& keys, const std::vector<std::string>& paths) && {
    for (const std::string& path : paths) {
      if (std::optional<Entry> value = StampedValueAt(keys, file_, path))
        values_[path] = *std::move(value);
    }
    RETURN_IF_ERROR(FollowVersions());
    std::erase_if(values_, [this](const auto& value) { return !writers_[value.first].empty(); });
    RETURN_IF_ERROR(LookInBranches());
    std::erase_if(writers_, [](const auto& writer) { return writer.second.empty(); });
    return std::move(writers_);
  }

 private:
  // Back to where each key had another value. A composed file has no author and is on no line of
  // edits, so it ends nothing.
  absl::Status FollowVersions() {
    constexpr absl::string_view kSql = R"sql(
      SELECT id, author FROM config_values
      WHERE definition_id = $1 AND environment_id = $2 AND key = $3 AND namespace_id = $4
        AND id <= $5 AND (base_release = 0) = $6
      ORDER BY id DESC LIMIT $7)sql";
    ASSIGN_OR_RETURN(
        const db::Rows rows,
        tx_.Query(kSql, {ns_.definition_id, ns_.environment_id, kContentKey, ns_.root().id,
                         file_.id, file_.base_release == 0, kMostVersions}));
    std::map<std::string, Entry> open = values_;
    for (auto row = rows.begin(); row != rows.end() && !open.empty(); ++row) {
      const std::string author = row->Text("author");
      ASSIGN_OR_RETURN(const std::vector<std::string> same, SameIn(row->Int("id"), open));
      std::map<std::string, Entry> still_open;
      for (const std::string& path : same) {
        writers_[path] = author;
        still_open[path] = open[path];
      }
      if (!author.empty()) open = std::move(still_open);
    }
    return absl::OkStatus();
  }

  // For the values that a promotion brought.
  absl::Status LookInBranches() {
    constexpr absl::string_view kSql = R"sql(
      SELECT id, author FROM config_values
      WHERE definition_id = $1 AND environment_id = $2 AND namespace_id = $4 AND id < $5
        AND author <> '' AND (key = $3 AND base_release <> 0 OR key IN (
          SELECT unnest(ARRAY[path, split_part(path, '[', 1)]) FROM unnest($6::text[]) path))
      ORDER BY id DESC LIMIT $7)sql";
    if (values_.empty()) return absl::OkStatus();
    const auto paths = ToVector(values_, [](const auto& value) { return value.first; });
    ASSIGN_OR_RETURN(const db::Rows rows,
                     tx_.Query(kSql, {ns_.definition_id, ns_.environment_id, kContentKey,
                                      ns_.root().id, file_.id, paths, kMostVersions}));
    for (auto row = rows.begin(); row != rows.end() && !values_.empty(); ++row) {
      ASSIGN_OR_RETURN(const std::vector<std::string> same, SameIn(row->Int("id"), values_));
      for (const std::string& path : same) {
        writers_[path] = row->Text("author");
        values_.erase(path);
      }
    }
    return absl::OkStatus();
  }

  // The paths that have these values in the row `id` too.
  absl::StatusOr<std::vector<std::string>> SameIn(int64_t id,
                                                  const std::map<std::string, Entry>& values) {
    ASSIGN_OR_RETURN(const Content row, changelog::ReadValues(tx_, {id}));
    absl::StatusOr<FileKeys> keys = FileKeys::Of(ns_.format(), &row.front());
    std::vector<std::string> same;
    if (!keys.ok()) return same;
    for (const auto& [path, value] : values) {
      const std::optional<Entry> there = StampedValueAt(*keys, row.front(), path);
      if (there && SameValue(&*there, &value)) same.push_back(path);
    }
    return same;
  }

  db::Transaction& tx_;
  const Namespace& ns_;
  const Entry& file_;
  std::map<std::string, Entry> values_;
  Writers writers_;
};

}  // namespace

absl::StatusOr<Writers> WritersOf(db::Transaction& tx, const Namespace& ns,
                                  const EntryRefs& entries, const std::vector<std::string>& keys) {
  const Entry* file = HasPaths(ns.format()) ? WholeFileIn(entries) : nullptr;
  if (file != nullptr && std::ranges::count(keys, kContentKey) == 0) {
    absl::StatusOr<FileKeys> in_file = FileKeys::Of(ns.format(), file);
    if (in_file.ok()) return FileWriters(tx, ns, *file).Find(*in_file, keys);
  }
  const KeySet wanted(ns.format(), keys);
  std::vector<int64_t> ids;
  for (const Entry* entry : entries) {
    if (wanted.Meets(entry->key)) ids.push_back(entry->id);
  }
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query("SELECT key, author FROM config_values WHERE id = ANY($1) AND author <> ''", {ids}));
  Writers writers;
  for (const db::Row& row : rows) writers[row.Text("key")] = row.Text("author");
  return writers;
}

std::optional<Entry> StampedValueAt(FileKeys& keys, const Entry& file, const std::string& path) {
  std::optional<Entry> value = keys.ValueAt(path, /*reveals=*/false);
  if (!value) return value;
  value->secret_paths = SecretsWithin(path, file.secret_paths);
  value->secret = !value->secret_paths.empty();
  return value;
}

}  // namespace serin::admin

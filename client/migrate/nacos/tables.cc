#include "client/migrate/nacos/tables.h"

#include <algorithm>

#include "absl/functional/function_ref.h"

#include "common/apollo/json.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::cli {
namespace {

bool IsCopy(const MySqlRow& row) { return row.Text("src_user") == "nacos_namespace_migrate"; }

class TableIndexer {
 public:
  TableIndexer(const MySql& database, const Warn& warn, NacosTables& tables)
      : database_(database), warn_(warn), tables_(tables) {}

  absl::Status IndexMain() {
    return Each(kNacosMainTable, "id, app_name, c_desc", "ORDER BY gmt_modified DESC, id DESC",
                [this](const nacos::ConfigName& name, const MySqlRow& row) {
                  std::vector<MainRow>& main = tables_.rows[name].main;
                  const bool leads = main.empty() || (main.front().is_copy && !IsCopy(row));
                  main.insert(leads ? main.begin() : main.end(),
                              {row.Int("id"), row.Text("tenant_id"), IsCopy(row)});
                  if (leads) tables_.configs[name] = {row.Text("app_name"), row.Text("c_desc")};
                });
  }

  // Nacos 2.5 has one table for what earlier versions keep in two, and leaves those in place.
  absl::Status IndexGrays() {
    ASSIGN_OR_RETURN(has_gray_table_, database_.HasTable(kGrayTable));
    RETURN_IF_ERROR(Each(kGrayTable, "id, gray_name, gray_rule", "ORDER BY id",
                         [this](const auto& name, const auto& row) { AddByRule(name, row); }));
    for (const auto& [table, column] :
         {std::pair("config_info_beta", "beta_ips"), std::pair("config_info_tag", "tag_id")}) {
      RETURN_IF_ERROR(Each(table, absl::StrCat("id, ", column), "ORDER BY id",
                           [&](const nacos::ConfigName& name, const MySqlRow& row) {
                             AddGray(name, {table, row.Int("id"), row.Text("beta_ips"),
                                            row.Text("tag_id"), IsCopy(row)});
                           }));
    }
    return absl::OkStatus();
  }

  absl::Status IndexHistory() {
    ASSIGN_OR_RETURN(const bool has_history, database_.HasTable(kNacosHistoryTable));
    if (!has_history) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto columns,
                     database_.Query(absl::StrCat("SHOW COLUMNS FROM ", kNacosHistoryTable,
                                                  " LIKE 'publish_type'")));
    RETURN_IF_ERROR(Each(
        kNacosHistoryTable,
        absl::StrCat("nid, op_type, LENGTH(content) AS bytes",
                     columns.empty() ? "" : ", publish_type"),
        "ORDER BY nid", [this](const nacos::ConfigName& name, const MySqlRow& row) {
          const std::string operation = row.Text("op_type");
          if (row.Text("publish_type") == "gray" || IsCopy(row) || operation.empty()) return;
          tables_.rows[name].history.push_back({row.Int("nid"), row.Text("tenant_id"), operation[0],
                                                static_cast<size_t>(row.Int("bytes"))});
        }));
    for (const auto& [name, rows] : tables_.rows) {
      if (!tables_.configs.contains(name) && rows.history.back().operation == 'D')
        tables_.configs[name].is_deleted = true;
    }
    return absl::OkStatus();
  }

  // A tenant need not have been created to be used, and the default one never is.
  absl::Status IndexTenants() {
    tables_.tenants.try_emplace(std::string(nacos::kPublicTenant));
    for (const auto& [name, listing] : tables_.configs) tables_.tenants.try_emplace(name.tenant);
    ASSIGN_OR_RETURN(const bool has_tenants, database_.HasTable("tenant_info"));
    if (!has_tenants) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto rows, database_.Query("SELECT * FROM tenant_info"));
    for (const MySqlRow& row : rows) {
      if (!row.Text("tenant_id").empty())
        tables_.tenants[row.Text("tenant_id")] = row.Text("tenant_name");
    }
    return absl::OkStatus();
  }

 private:
  static constexpr const char* kGrayTable = "config_info_gray";

  // Does nothing if there is no such table.
  absl::Status Each(absl::string_view table, absl::string_view columns, absl::string_view order,
                    absl::FunctionRef<void(const nacos::ConfigName&, const MySqlRow&)> take) const {
    ASSIGN_OR_RETURN(const bool has_table, database_.HasTable(table));
    if (!has_table) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto rows,
                     database_.Query(absl::StrCat("SELECT tenant_id, group_id, data_id, src_user, ",
                                                  columns, " FROM ", table, " ", order)));
    for (const MySqlRow& row : rows) {
      const auto name =
          nacos::ConfigName::From(row.Text("tenant_id"), row.Text("group_id"), row.Text("data_id"));
      if (name.ok()) {
        take(*name, row);
      } else {
        warn_(absl::StrCat("a row of ", table, " is left out: ", name.status().message()));
      }
    }
    return absl::OkStatus();
  }

  void AddByRule(const nacos::ConfigName& name, const MySqlRow& row) {
    const nlohmann::json json = apollo::ParseJson(row.Text("gray_rule")).value_or(nullptr);
    apollo::ObjectReader rule(json);
    GrayRow gray{.table = kGrayTable, .id = row.Int("id"), .is_copy = IsCopy(row)};
    if (rule.Text("type") == "beta") gray.ips = rule.Text("expr");
    if (rule.Text("type") == "tag") gray.tag = rule.Text("expr");
    AddGray(name, std::move(gray));
  }

  void AddGray(const nacos::ConfigName& name, GrayRow gray) {
    if (gray.ips.empty() && gray.tag.empty()) {
      warn_(absl::StrCat("a gray version of ", name.Describe(),
                         " is left out, since its rule names neither addresses nor a tag"));
      return;
    }
    tables_.configs.try_emplace(name);
    std::vector<GrayRow>& grays = tables_.rows[name].grays;
    if (const auto same = std::ranges::find(grays, gray.tag, &GrayRow::tag); same != grays.end()) {
      if (same->is_copy && same->table == gray.table) *same = std::move(gray);
      return;
    }
    if (has_gray_table_ && gray.table != kGrayTable) {
      warn_(absl::StrCat("a gray version of ", name.Describe(), " is only in ", gray.table,
                         " and not in ", kGrayTable,
                         ", so it may be left from before Nacos 2.5; it comes all the same"));
    }
    const auto place = gray.tag.empty() ? grays.begin() : grays.end();
    grays.insert(place, std::move(gray));
  }

  const MySql& database_;
  const Warn& warn_;
  NacosTables& tables_;
  bool has_gray_table_ = false;
};

}  // namespace

absl::StatusOr<NacosTables> NacosTables::Index(const MySql& database, const Warn& warn) {
  ASSIGN_OR_RETURN(const bool is_nacos, database.HasTable(kNacosMainTable));
  if (!is_nacos) {
    return Error(reasons::kInvalidField, database.title(), " has no table ", kNacosMainTable,
                 ", so it is not Nacos's");
  }
  NacosTables tables;
  TableIndexer indexer(database, warn, tables);
  RETURN_IF_ERROR(indexer.IndexMain());
  RETURN_IF_ERROR(indexer.IndexGrays());
  RETURN_IF_ERROR(indexer.IndexHistory());
  RETURN_IF_ERROR(indexer.IndexTenants());
  return tables;
}

}  // namespace serin::cli
